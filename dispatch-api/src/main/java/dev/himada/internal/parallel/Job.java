package dev.himada.internal.parallel;

import org.jspecify.annotations.Nullable;

/**
 * A call that has been cut into parts which any threads may run, in any order. Jobs are pooled and reused.
 *
 * <p>Each thread starts on a range of the parts that is its own, so a call that is repeated finds its data in the caches of
 * the same cores. A thread that has finished its range steals from the others.
 */
public abstract class Job {
    private static final Counter[] NONE = {};

    /** The workers that have been offered this job and have not yet let go of it. */
    final Counter helpers = Counter.zero();

    volatile @Nullable Throwable failure;

    /** The next part of each range. */
    private Counter[] next = NONE;

    private int parts;
    private int ranges;

    protected abstract void run(int part);

    final void reset(int partCount, int threads) {
        parts = partCount;
        ranges = Math.min(parts, threads);
        failure = null;
        if (next.length < ranges) {
            next = new Counter[ranges];
            for (int range = 0; range < ranges; range++) {
                next[range] = Counter.zero();
            }
        }
        for (int range = 0; range < ranges; range++) {
            next[range].reset(start(range));
        }
    }

    private int start(int range) {
        return (int) ((long) parts * range / ranges);
    }

    /**
     * Runs parts that nobody has taken, until there is none or one has failed.
     *
     * @param thread 0 for the caller. A helper gives way between parts when other callers have come to need the processors.
     */
    final void work(int thread, Workers pool) {
        // The JVM throws the error for a fault in a mapped file some time after the access, so the loops are covered
        // too.
        try {
            for (int i = 0; i < ranges; i++) {
                int range = (thread + i) % ranges;
                Counter counter = next[range];
                for (int end = start(range + 1); counter.get() < end; ) {
                    if (failure != null || (thread > 0 && pool.crowded())) {
                        return;
                    }
                    int part = counter.add(1);
                    if (part < end) {
                        run(part);
                    }
                }
            }
        } catch (Throwable e) {
            failure = e;
        }
    }
}
