package dev.himada.analysis.trace;

import dev.himada.policy.Account;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * What the engine and the JVM did beside the calls. Each list is in the order of time.
 *
 * @param accounts the latest totals of each family in each engine, by a key that starts with the family
 */
public record History(
        List<Race> races,
        List<Switch> switches,
        List<Reading> readings,
        List<Pause> pauses,
        Map<List<String>, Account> accounts) {
    /** The pressure above which the default policy counts a machine as hot. */
    public static final int HOT = 50;

    /**
     * A race, with each variant's time for a call.
     *
     * @param live whether it ran on the program's own calls, in which case only its end is known
     */
    public record Race(
            long start,
            long end,
            String family,
            String bucket,
            String shape,
            long flops,
            long bytes,
            Map<String, Double> nanos,
            boolean live)
            implements Timed {
        /** Returns the fastest variant with its time. At least one must have been timed. */
        public Map.Entry<String, Double> winner() {
            return Collections.min(nanos.entrySet(), Map.Entry.comparingByValue());
        }
    }

    /** A change of variant, or a first choice that kept the default. */
    public record Switch(long time, String family, String bucket, String before, String after, String reason) {
        public boolean changed() {
            return !before.equals(after);
        }
    }

    /** A sensor's reading. The temperature is NaN where only the pressure is known. */
    public record Reading(long time, String source, double celsius, int pressure) {}

    /** A stop of all threads for the garbage collector. */
    public record Pause(long start, long end) implements Timed {}
}
