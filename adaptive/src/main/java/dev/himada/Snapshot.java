package dev.himada;

import dev.himada.api.DeviceCounters;
import dev.himada.api.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * What an engine runs and what it has done, at one moment. Immutable. Totals and decisions count from {@link #since}.
 * Only Himada implements these interfaces, and may add to them.
 */
public interface Snapshot {
    /** Returns when the engine started, or was last {@linkplain AdaptiveEngine#resetSnapshot reset}. */
    Instant since();

    /** Returns when this was taken. */
    Instant taken();

    /** Returns the back ends that have been tried so far. */
    List<BackendStatus> backends();

    /** Returns the buckets that have been called, or asked to be tuned. */
    List<Bucket> buckets();

    /** Returns the totals of each family that has been called, in the order of their names. */
    Map<String, Usage> families();

    /** Returns the processor's thermal pressure, from 0 to 100, if it is known. */
    OptionalInt pressure();

    /** Returns the latest hundred changes of variant, oldest first. */
    List<AdaptationEvent> decisions();

    /** Returns what was done on the GPU, and the calls that fell back to the CPU. */
    DeviceCounters device();

    /** Returns the number of solves by each method that was used: {@code substitution}, {@code cholesky}, {@code lu} or {@code qr}. */
    Map<String, Long> solves();

    /** Returns how often a factorisation was given up, by reason: {@code not-positive-definite}, {@code element-growth} or {@code row-scales}. */
    Map<String, Long> solveFallbacks();

    /** Returns the time that the engine's own thread has spent verifying, warming and racing. */
    Duration tuningTime();

    /** Returns the number of races that have ended. */
    long races();

    /** Returns all of this as {@code himada.telemetry.out} writes it. */
    String toJson();

    /** Calls and their time. Dot products short enough to be inlined into their caller are not counted. */
    interface Usage {
        /** Returns the number of calls. Counting takes no lock, so many threads at once may lose a few. */
        long calls();

        /** Returns their time, estimated from the calls that were timed, or else from the race. */
        Duration time();

        /**
         * Returns how much longer the calls would have taken on the variant that the engine predicts, less what tuning has cost. It goes
         * by how the races found the variants to compare, and is negative if they found nothing better.
         */
        Duration savedOverFirstChoice();

        /** Returns the same for the scalar variant on one thread, or for the first variant of a family of your own. */
        Duration savedOverPlainJava();

        /** Returns whether no race has timed that variant, so that its time is only predicted. It may then be off by a factor of two or three. */
        boolean plainJavaEstimated();

        /** Returns the number of races that have ended. */
        long races();

        /** Returns whether a race, in this run or an earlier one, has moved the calls off the predicted variant. */
        boolean leftFirstChoice();
    }

    /** The calls of one bucket, and its choice. */
    interface Bucket extends Usage {
        /** Returns the family, such as {@code dot.f32}. */
        String family();

        /** Returns the bucket's name, such as {@code heap:2^10}. */
        String bucket();

        /** Returns the kind of memory that its operands are in. */
        Storage storage();

        /** Returns the shape of a recent call, such as {@code 768} or {@code 597x64x50}. */
        String shape();

        /** Returns the variant that calls run. */
        String selected();

        /** Returns the variant that the engine predicts, which is what calls run before any race. */
        String firstChoice();

        /** Returns the reason for that choice, as a sentence for people. */
        String reason();
    }
}
