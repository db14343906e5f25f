package dev.himada.internal.parallel;

import dev.himada.internal.memory.Memory;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The threads that a call may use, and the one way to share work among them. A call's work is a range of items, which is
 * cut twice:
 *
 * <ul>
 *   <li>into <b>parts</b>, each of which one thread does, in any order;
 *   <li>and each part into <b>pieces</b>, which that thread does in order. A piece is one call of a {@link Loop} or {@link
 *       Fold}, and so can bound the time for which native code holds up a safepoint.
 * </ul>
 *
 * <p>Results are joined pairwise: a run of pieces or parts is split after the greatest power of two of them that leaves
 * some over. That keeps a sum's error logarithmic in its length. If a part is a power of two of pieces, the tree is the
 * same for any number of threads, which deterministic mode relies on.
 *
 * <p>Nothing here allocates once it is warm, so a body that is itself pooled makes a call without garbage.
 */
public final class Workers implements AutoCloseable {
    /** Leaves all work to the caller. */
    public static final Workers NONE = new Workers(1, null);

    /** The most parts that {@link #partSize} makes for each thread. Several even out a core that is slow or late. */
    public static final int PARTS_PER_THREAD = 4;

    /** Up to this much work a thread takes a single part, which is then the one still in its cache from the last call. */
    private static final double CACHED_WORK = 1 << 18;

    private final WorkerPool pool;
    private final int threads;

    /** Makes a pool that starts its threads when it first needs them, or uses {@code executor} in their place. */
    public Workers(int threads, @Nullable Executor executor) {
        this(new WorkerPool(threads, executor), threads);
    }

    private Workers(WorkerPool pool, int threads) {
        this.pool = pool;
        this.threads = threads;
    }

    /** Returns the most threads that work on one call, its caller included. */
    public int threads() {
        return threads;
    }

    /** Returns a view of the same pool on which each call uses at most this many threads, its caller included. */
    public Workers limitedTo(int most) {
        if (most < 1) {
            throw new IllegalArgumentException("A call needs at least 1 thread, but was given " + most);
        }
        return most >= threads ? this : new Workers(pool, most);
    }

    /** Returns {@link #NONE} if an operand is memory that only the calling thread may touch, and otherwise these workers. */
    public Workers unlessConfined(@Nullable Object operand) {
        return operand instanceof Memory memory && memory.confined ? NONE : this;
    }

    /**
     * Returns {@link #NONE} for a call of so little work that it would be over before a sleeping worker woke, unless it follows another
     * closely. Otherwise returns these workers. The work is about how many elements the call reads.
     */
    public Workers unlessBrief(double work) {
        return threads > 1 && work <= CACHED_WORK && pool.restsOn() ? NONE : this;
    }

    /** Returns whether this many items make more than one part, when a part is a multiple of {@code granule}. */
    public boolean shares(long items, long granule) {
        return threads > 1 && items > granule;
    }

    /**
     * Returns the usual size of a part, which is a positive multiple of {@code granule}.
     *
     * @param workEach about how many elements one item reads
     */
    public long partSize(long items, double workEach, long granule) {
        long parts = threads == 1 || items * workEach <= CACHED_WORK * threads ? threads : PARTS_PER_THREAD * threads;
        return Math.max(1, Math.ceilDiv(items, parts * granule)) * granule;
    }

    /**
     * Runs a loop in parts of {@linkplain #partSize the usual size}, each as one piece.
     *
     * @param items the length of the range
     * @param workEach about how many elements one item reads
     * @param granule what the size of a part is a multiple of
     * @param body is called once for each part
     */
    public void share(long items, double workEach, long granule, Loop body) {
        if (shares(items, granule)) {
            long partSize = partSize(items, workEach, granule);
            run(items, partSize, partSize, body);
        } else if (items > 0) {
            body.run(0, items);
        }
    }

    /**
     * Runs a loop, and returns when no thread is in it any more. Throws what a piece threw.
     *
     * @param items the length of the range
     * @param partSize the items in each part but the last
     * @param pieceSize the items in each piece but the last of its part
     * @param body is called once for each piece
     */
    public void run(long items, long partSize, long pieceSize, Loop body) {
        fold(items, partSize, pieceSize, body);
    }

    /**
     * Does as {@link #run} does, and returns the joined results, or 0 if there is no item.
     *
     * @param items the length of the range
     * @param partSize the items in each part but the last
     * @param pieceSize the items in each piece but the last of its part
     * @param body is called once for each piece, up to one whose result {@linkplain Fold#isFinal is final}
     */
    public long fold(long items, long partSize, long pieceSize, Fold body) {
        if (items <= partSize) {
            return items == 0 ? 0 : pairwise(body, 0, items, pieceSize);
        }
        return Job.run(pool, threads, body, items, partSize, pieceSize);
    }

    /** Folds a range on this thread, in steps of at most {@code size} items. */
    static long pairwise(Fold body, long first, long end, long size) {
        if (end - first <= size) {
            return body.of(first, end);
        }
        long middle = first + size * Long.highestOneBit((end - first - 1) / size);
        long left = pairwise(body, first, middle, size);
        return body.isFinal(left) ? left : body.join(left, pairwise(body, middle, end, size));
    }

    /** Returns the pool's own threads that have started. */
    public List<Thread> started() {
        return pool.started();
    }

    /** Sets whether a thread of the pool that has no work waits for more, or ends until a call needs it again. */
    public void keepIdleThreads(boolean keep) {
        pool.keepIdleThreads(keep);
    }

    /** Ends the pool's own threads, for every view of it. Later calls run on their callers alone. */
    @Override
    public void close() {
        pool.close();
    }
}
