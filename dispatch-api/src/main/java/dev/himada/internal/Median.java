package dev.himada.internal;

import java.util.ArrayList;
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
        // No stream, since a caller's thread runs this during a live race, and must not wait for one to be linked.
        double[] unboxed = new double[values.size()];
        for (int i = 0; i < unboxed.length; i++) {
            unboxed[i] = values.get(i);
        }
        return of(unboxed);
    }

    public static double ofSorted(double[] sorted) {
        return sorted.length == 0 ? Double.NaN : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** Returns the median distance of the values from their median, as a fraction of that median. */
    public static double relativeDeviation(List<Double> values) {
        double median = of(values);
        List<Double> distances = new ArrayList<>();
        for (double value : values) {
            distances.add(Math.abs(value - median));
        }
        return of(distances) / median;
    }
}
