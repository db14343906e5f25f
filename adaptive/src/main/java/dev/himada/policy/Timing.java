package dev.himada.policy;

import dev.himada.internal.Median;
import java.util.List;

/**
 * How long one variant takes for one shape.
 *
 * @param nanos the median time of a call
 * @param spread the median deviation from it, as a fraction of it
 * @param estimated whether it was scaled from another shape or another race, or taken on another machine
 */
public record Timing(double nanos, double spread, boolean estimated) {
    /** Summarises at least one sample. */
    public static Timing of(List<Double> samples) {
        double median = Median.of(samples);
        return new Timing(median, median > 0 ? Median.relativeDeviation(samples) : 0, false);
    }

    /** Returns the estimate for {@code factor} times the work. */
    public Timing scaled(double factor) {
        return factor == 1 ? this : new Timing(nanos * factor, spread, true);
    }
}
