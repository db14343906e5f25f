package dev.himada.internal.parallel;

import org.jspecify.annotations.Nullable;

/**
 * The state of one call of {@link Workers#fold} that has several parts. Jobs are pooled and reused.
 *
 * <p>Each thread starts on a range of the parts that is its own, so a call that is repeated finds its data in the caches of
 * the same cores. A thread that has finished its range steals from the others. The caller then folds the job itself,
 * whose items are the parts, to join their results.
 */
@SuppressWarnings("NullAway") // The body is set for each call, and cleared so that the pool keeps no operand alive.
final class Job implements Fold {
    private static final ScratchPool<Job> IDLE = new ScratchPool<>(Job::new);

    /** The workers that have been offered this job and have not yet let go of it. */
    final Counter helpers = Counter.zero();

    private Fold body;
    private long items;
    private long partSize;
    private long pieceSize;
    private int parts;
    private int ranges;

    /** The next part of each range. */
    private Counter[] next = {};

    private long[] results = {};

    /** Later parts are skipped, because this one's result is final. */
    private volatile int lastNeeded;

    private volatile @Nullable Throwable failure;

    static long run(WorkerPool pool, int threads, Fold body, long items, long partSize, long pieceSize) {
        Job job = IDLE.take();
        job.body = body;
        job.items = items;
        job.partSize = partSize;
        job.pieceSize = pieceSize;
        job.deal(Math.toIntExact(Math.ceilDiv(items, partSize)), threads);
        if (threads == 1) {
            job.work(0, pool);
        } else {
            pool.run(job, job.ranges - 1);
        }
        Throwable failure = job.failure;
        if (failure instanceof Error error) {
            throw error;
        } else if (failure != null) {
            throw failure instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(failure);
        }
        long result = Workers.pairwise(job, 0, job.parts, 1);
        job.body = null;
        IDLE.give(job);
        return result;
    }

    /** Gives each thread its range of the parts. */
    private void deal(int partCount, int threads) {
        parts = partCount;
        ranges = Math.min(parts, threads);
        lastNeeded = parts;
        if (results.length < parts) {
            results = new long[parts];
        }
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
    void work(int thread, WorkerPool pool) {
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
                    if (part < end && part <= lastNeeded) {
                        runPart(part);
                    }
                }
            }
        } catch (Throwable e) {
            failure = e;
        }
    }

    private void runPart(int part) {
        long first = part * partSize;
        long result = Workers.pairwise(body, first, Math.min(items, first + partSize), pieceSize);
        // A write takes the array's cache line from the other threads, which a loop without results need never do.
        if (results[part] != result) {
            results[part] = result;
        }
        if (body.isFinal(result)) {
            lastNeeded = part;
        }
    }

    @Override
    public long of(long part, long end) {
        return results[(int) part];
    }

    @Override
    public long join(long left, long right) {
        return body.join(left, right);
    }

    @Override
    public boolean isFinal(long result) {
        return body.isFinal(result);
    }
}
