package dev.himada.api;

/** The totals of one stage of a batch. Sums stop at {@link Long#MAX_VALUE}. Only Himada implements this. */
public interface StageStatistics {
    /** Returns how many steps there were. */
    long count();

    /** Returns the bytes that they moved. */
    long bytes();

    /** Returns the time that host threads spent in them. */
    long hostNanos();

    /** Returns the time that the GPU spent in them, by its own clock. It overlaps host time and other stages. */
    long deviceNanos();

    /** Returns the longest step, on either side. */
    long longestNanos();

    /** Returns the totals of both, as for two runs: the greater {@link #longestNanos}, and the sum of the rest. */
    StageStatistics merge(StageStatistics other);
}
