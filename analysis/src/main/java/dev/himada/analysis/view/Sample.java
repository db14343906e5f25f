package dev.himada.analysis.view;

import java.util.Arrays;
import java.util.stream.DoubleStream;

/** At least one number, for its order statistics. */
final class Sample {
    private final double[] sorted;

    Sample(DoubleStream values) {
        sorted = values.sorted().toArray();
    }

    int size() {
        return sorted.length;
    }

    double median() {
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** Returns the least value that this percentage of all do not exceed. */
    double percentile(int percent) {
        return sorted[Math.max(0, Math.toIntExact(Math.ceilDiv((long) percent * sorted.length, 100)) - 1)];
    }

    double min() {
        return sorted[0];
    }

    double max() {
        return sorted[sorted.length - 1];
    }

    double sum() {
        return Arrays.stream(sorted).sum();
    }

    double mean() {
        return sum() / sorted.length;
    }

    double deviation() {
        double mean = mean();
        return Math.sqrt(Arrays.stream(sorted).map(x -> (x - mean) * (x - mean)).sum() / sorted.length);
    }
}
