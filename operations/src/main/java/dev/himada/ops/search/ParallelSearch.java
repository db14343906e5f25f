package dev.himada.ops.search;

import static dev.himada.ops.base.IsaKernels.PIECE;

import dev.himada.internal.parallel.ParallelCall;
import dev.himada.internal.parallel.Partitioning;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.internal.parallel.Workers;

/** Searches the parts of a vector on several threads. */
final class ParallelSearch implements Search<Object> {
    private final PiecewiseSearch<Object> serial;
    private final Workers workers;
    private final ScratchPool<Call> calls = new ScratchPool<>(Call::new);

    ParallelSearch(PiecewiseSearch<Object> serial, Workers workers) {
        this.serial = serial;
        this.workers = workers;
    }

    @Override
    public long find(Object a, long offset, long n, int key) {
        long head = serial.op() == null ? serial.find(a, offset, Math.min(n, PIECE), key) : -1;
        if (head >= 0 || n <= PIECE) {
            // A byte is most often found near the start, sooner than another thread could wake.
            return serial.op() == null ? head : serial.find(a, offset, n, key);
        }
        Call call = calls.take();
        call.key = key;
        call.firstHit = Integer.MAX_VALUE;
        call.operands(a, offset, a, offset, a, 0);
        int parts = call.share(workers, n, Partitioning.size(n, 1, PIECE / 2, workers), false);
        long best = call.results[0];
        for (int part = 1; part < parts; part++) {
            best = serial.better(a, offset, best, part * call.size, call.results[part]);
        }
        calls.give(call);
        return best;
    }

    private final class Call extends ParallelCall {
        final long[] results = new long[Partitioning.PER_THREAD * workers.threads()];
        int key;

        /** A part in which the byte was found. Those after it need not be searched. */
        volatile int firstHit;

        @Override
        protected void run(int part, long first, long count) {
            results[part] = part > firstHit ? -1 : serial.find(a, aOffset + first, count, key);
            if (serial.op() == null && results[part] >= 0) {
                firstHit = part;
            }
        }
    }

    /** Returns a search on a pool, which may have one thread. */
    static Search<Object> on(Workers pool, PiecewiseSearch<Object> serial) {
        return pool.threads() == 1 ? serial : new ParallelSearch(serial, pool);
    }
}
