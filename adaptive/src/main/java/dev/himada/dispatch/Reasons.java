package dev.himada.dispatch;

import dev.himada.policy.HotProcessors;

/** The reasons for a choice, as an explanation gives them. */
public final class Reasons {
    static final String FALLBACK = "a fallback, until the variant that it should run is ready";
    public static final String PREDICTED =
            "the variant that the processor and the shape predict, until this bucket is measured";
    public static final String PINNED = "pinned by himada.pin";
    public static final String FASTEST = "the fastest verified variant";
    static final String NEARLY_FASTEST = "the fastest verified variant, given the margin that a switch needs, the load"
            + " during the race, and the handicaps for threads, shared arenas and calls that are not inlined";
    public static final String RACING = "taking turns with its rivals on the program's own calls";

    private Reasons() {}

    static String coolest(HotProcessors heat) {
        return "a cooler variant, as the thermal policy asks (" + heat.detail() + ")";
    }
}
