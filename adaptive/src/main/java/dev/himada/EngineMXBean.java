package dev.himada;

import java.util.List;
import java.util.Map;

/**
 * An engine's {@link Snapshot} for JMX, under {@code dev.himada:type=Engine,id=N}. Only Himada implements this
 * interface, and may add to it.
 */
public interface EngineMXBean {
    /** Returns what was found of each back end, or why it is missing. */
    Map<String, String> getBackends();

    /** Returns the variant of each bucket in use, under a key such as {@code dot.f32 heap:2^10}. */
    Map<String, String> getSelections();

    /** Returns the calls of each family. */
    Map<String, Long> getCalls();

    /** Returns the estimated time in each family, in nanoseconds. */
    Map<String, Long> getNanos();

    /** Returns the thermal pressure, from 0 to 100, or -1 if it is unknown. */
    int getPressure();

    /** Returns a line for each recent change of variant, oldest first. */
    List<String> getDecisions();

    /** Returns the GPU calls that were finished on the CPU, by reason. */
    Map<String, Long> getFallbacks();

    /** Returns the time spent tuning, in nanoseconds. */
    long getTuningNanos();

    /** Returns the whole snapshot as JSON. */
    String getJson();

    /** Sets the totals to zero and forgets the decisions. */
    void reset();
}
