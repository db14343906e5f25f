package dev.himada.policy;

import java.util.Arrays;

/**
 * How long one variant takes for one shape.
 *
 * @param nanos the median time of a call
 * @param spread the median deviation from it, as a fraction of it
 * @param estimated whether it was scaled from another shape or another race, or taken on another machine
 */
public record Timing(double nanos, double spread, boolean estimated) {
    /** Summarises at least one sample. */
    public static Timing of(double... samples) {
        double median = median(samples);
        double[] deviations = new double[samples.length];
        Arrays.setAll(deviations, i -> Math.abs(samples[i] - median));
        return new Timing(median, median > 0 ? median(deviations) / median : 0, false);
    }

    public static double median(double... samples) {
        double[] sorted = samples.clone();
        Arrays.sort(sorted);
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** Returns the estimate for {@code factor} times the work. */
    public Timing scaled(double factor) {
        return factor == 1 ? this : new Timing(nanos * factor, spread, true);
    }
}
