package dev.himada.spi.driver;

import dev.himada.spi.Workers;
import dev.himada.spi.kernel.ByteDot;
import dev.himada.spi.leaf.Leaves;
import java.util.concurrent.atomic.AtomicLong;

/** Takes the dot product of the parts of two byte vectors on several threads. */
final class ParallelByteDot implements ByteDot<Object> {
    private final ByteDot<Object> serial;
    private final Workers workers;
    private final Pool<Call> calls = new Pool<>(Call::new);

    ParallelByteDot(ByteDot<Object> serial, Workers workers) {
        this.serial = serial;
        this.workers = workers;
    }

    @Override
    public long dot(Object a, long aOffset, Object b, long bOffset, long n) {
        Call call = calls.take();
        call.operands(a, aOffset, b, bOffset, a, 0);
        call.share(workers, n, Shares.size(n, 1, Leaves.PIECE, workers), false);
        long total = call.total.getAndSet(0);
        calls.give(call);
        return total;
    }

    private final class Call extends Split {
        final AtomicLong total = new AtomicLong();

        @Override
        void run(int part, long first, long count) {
            total.addAndGet(serial.dot(a, aOffset + first, b, bOffset + first, count));
        }
    }
}
