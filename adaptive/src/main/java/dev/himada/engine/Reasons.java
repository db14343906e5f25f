package dev.himada.engine;

import dev.himada.thermal.Pressure;

/** The reasons for a choice, as an explanation gives them. */
final class Reasons {
    static final String UNMEASURED = "the likeliest verified variant, until this bucket is measured";
    static final String PINNED = "pinned by himada.pin";
    static final String FASTEST = "the fastest verified variant";
    static final String NEARLY_FASTEST = "the fastest verified variant, given the margin that a switch needs and the"
            + " handicaps for threads, shared arenas and calls that are not inlined";
    static final String ON_TRIAL = "being timed on live calls, because the race had to use a smaller shape";

    private Reasons() {}

    static String coolest(Pressure pressure) {
        return "the coolest variant that the thermal policy allows (" + pressure.describe() + ")";
    }
}
