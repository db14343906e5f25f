package dev.himada.spi.driver;

import static dev.himada.spi.leaf.Leaves.PIECE;

import dev.himada.spi.Workers;
import dev.himada.spi.kernel.Search;

/** Searches the parts of a vector on several threads. */
final class ParallelSearch implements Search<Object> {
    private final PiecewiseSearch<Object> serial;
    private final Workers workers;
    private final Pool<Call> calls = new Pool<>(Call::new);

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
        int parts = call.share(workers, n, Shares.size(n, 1, PIECE / 2, workers), false);
        long best = call.results[0];
        for (int part = 1; part < parts; part++) {
            best = serial.better(a, offset, best, part * call.size, call.results[part]);
        }
        calls.give(call);
        return best;
    }

    private final class Call extends Split {
        final long[] results = new long[Shares.PER_THREAD * workers.threads()];
        int key;

        /** A part in which the byte was found. Those after it need not be searched. */
        volatile int firstHit;

        @Override
        void run(int part, long first, long count) {
            results[part] = part > firstHit ? -1 : serial.find(a, aOffset + first, count, key);
            if (serial.op() == null && results[part] >= 0) {
                firstHit = part;
            }
        }
    }
}
