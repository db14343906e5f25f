package dev.himada.analysis.stats;

import dev.himada.internal.Median;
import java.util.Arrays;
import java.util.stream.DoubleStream;

/** The median, percentiles and spread of one or more numbers. */
public final class OrderStatistics {
    private final double[] sorted;

    public OrderStatistics(DoubleStream values) {
        sorted = values.sorted().toArray();
    }

    public int size() {
        return sorted.length;
    }

    public double median() {
        return Median.ofSorted(sorted);
    }

    /** Returns the least value that this percentage of all do not exceed. */
    public double percentile(int percent) {
        return sorted[Math.max(0, Math.toIntExact(Math.ceilDiv((long) percent * sorted.length, 100)) - 1)];
    }

    public double min() {
        return sorted[0];
    }

    public double max() {
        return sorted[sorted.length - 1];
    }

    public double sum() {
        return Arrays.stream(sorted).sum();
    }

    public double mean() {
        return sum() / sorted.length;
    }

    public double deviation() {
        double mean = mean();
        return Math.sqrt(Arrays.stream(sorted).map(x -> (x - mean) * (x - mean)).sum() / sorted.length);
    }
}
