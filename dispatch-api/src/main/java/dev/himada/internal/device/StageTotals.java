package dev.himada.internal.device;

import dev.himada.api.StageStatistics;

/** Stage statistics. {@link #merge} must name a rule for every field to compile. */
public record StageTotals(long count, long bytes, long hostNanos, long deviceNanos, long longestNanos)
        implements StageStatistics {
    public static final StageTotals NONE = new StageTotals(0, 0, 0, 0, 0);

    @Override
    public StageTotals merge(StageStatistics other) {
        return new StageTotals(
                sum(count, other.count()),
                sum(bytes, other.bytes()),
                sum(hostNanos, other.hostNanos()),
                sum(deviceNanos, other.deviceNanos()),
                Math.max(longestNanos, other.longestNanos()));
    }

    private static long sum(long a, long b) {
        return a > Long.MAX_VALUE - b ? Long.MAX_VALUE : a + b;
    }
}
