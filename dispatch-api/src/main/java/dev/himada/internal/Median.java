package dev.himada.internal;

import java.util.Arrays;
import java.util.List;

/** The median of timings, and their spread around it. Unlike a mean, it ignores the rounds that something else slowed. */
public final class Median {
    private Median() {}

    /** Returns the middle value, or the mean of the two in the middle, or NaN if there is none. The array is not changed. */
    public static double of(double... values) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        return ofSorted(sorted);
    }

    public static double of(List<Double> values) {
        return of(values.stream().mapToDouble(Double::doubleValue).toArray());
    }

    public static double ofSorted(double[] sorted) {
        return sorted.length == 0 ? Double.NaN : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** Returns the median distance of the values from their median. */
    public static double deviation(double... values) {
        double median = of(values);
        double[] distances = new double[values.length];
        for (int i = 0; i < values.length; i++) {
            distances[i] = Math.abs(values[i] - median);
        }
        return of(distances);
    }

    /** Returns the median distance of the values from their median, as a fraction of that median. */
    public static double relativeDeviation(List<Double> values) {
        double median = of(values);
        return of(
                values.stream().map(value -> Math.abs(value - median) / median).toList());
    }
}
