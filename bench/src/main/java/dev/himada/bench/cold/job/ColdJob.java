package dev.himada.bench.cold.job;

import dev.himada.AdaptiveEngine;

/**
 * A fixed sequence of steps. The constructor makes the data and does not use the library, so it runs before the clock
 * starts.
 */
public interface ColdJob {
    /** Returns the job of a case at its full size. */
    static ColdJob named(String name) {
        return switch (name) {
            case "transformer" -> new TransformerJob(6, 384, 12, 1536);
            case "top-k" -> new TopKJob(20_000, 384);
            case "dot" -> new DotJob(64, 768);
            case "mixed" -> new MixedJob();
            default -> throw new IllegalArgumentException("there is no job named " + name);
        };
    }

    /** Makes what needs the library, such as views and packed weights. Every timed run begins with this. */
    default void prepare() {}

    /** Runs one step, and returns a positive number that depends on its results. */
    double step(AdaptiveEngine engine, long index);

    /** Returns the number of steps after which every shape has been called. */
    default int period() {
        return 1;
    }
}
