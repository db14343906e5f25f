package dev.himada.call;

/**
 * The kernel that one bucket runs, with the counts and timings of the calls that ran it. A new choice is a new
 * selection, so a timing is never credited to the wrong variant. Callers update it without synchronisation: a race
 * loses a count or a sample, nothing more.
 */
public final class Selection<K> {
    /** Threads count in their own cache lines, because one shared counter would cost more than a short kernel. */
    private static final int STRIPES =
            Math.min(64, Integer.highestOneBit(Runtime.getRuntime().availableProcessors() * 4));

    private static final int LINE = 8;
    private static final int SAMPLES = 64;

    /** The work that costs as much as making and timing a call, so that small and large calls compare fairly. */
    private static final double OVERHEAD_WORK = 512;

    public final K kernel;

    private final long[] calls = new long[(STRIPES + 1) * LINE];
    private final int sampleMask;
    private final float[] samples = new float[SAMPLES];
    private int sampled;
    private int drained;

    /** Times one call in {@code period}, which is a power of two. */
    public Selection(K kernel, int period) {
        this.kernel = kernel;
        this.sampleMask = period - 1;
    }

    /** Counts a call. Returns the time if this one is to be timed, else 0. */
    public long begin() {
        int stripe = (((int) Thread.currentThread().threadId() & STRIPES - 1) + 1) * LINE;
        return (++calls[stripe] & sampleMask) == 0 ? System.nanoTime() : 0;
    }

    /** Ends a call, given what {@link #begin} returned and the product of the call's sizes. */
    public void end(long start, double work) {
        if (start != 0) {
            record((double) (System.nanoTime() - start), work);
        }
    }

    /** Keeps one timing, as a cost. */
    public void record(double nanos, double work) {
        int at = sampled;
        samples[at & SAMPLES - 1] = (float) (nanos / units(work));
        sampled = at + 1;
    }

    /** Returns what a time is divided by to give a cost, which does not change with size within a bucket. */
    public static double units(double work) {
        return work + OVERHEAD_WORK;
    }

    /** Returns the number of timings since the last {@link #drain}. */
    public int fresh() {
        return Math.max(0, sampled - drained);
    }

    /** Returns the latest of the costs since the last drain, oldest first. One thread drains. */
    public double[] drain() {
        int end = sampled;
        double[] costs = new double[Math.clamp(end - drained, 0, SAMPLES)];
        for (int i = 0; i < costs.length; i++) {
            costs[i] = samples[end - costs.length + i & SAMPLES - 1];
        }
        drained = end;
        return costs;
    }
}
