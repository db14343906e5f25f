package dev.himada.ops.reduce;

import dev.himada.internal.parallel.ParallelCall;
import dev.himada.internal.parallel.Partitioning;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.IsaKernels;
import java.util.concurrent.atomic.AtomicLong;

/** Takes the dot product of the parts of two byte vectors on several threads. */
final class ParallelByteDot implements ByteDot<Object> {
    private final ByteDot<Object> serial;
    private final Workers workers;
    private final ScratchPool<Call> calls = new ScratchPool<>(Call::new);

    ParallelByteDot(ByteDot<Object> serial, Workers workers) {
        this.serial = serial;
        this.workers = workers;
    }

    @Override
    public long dot(Object a, long aOffset, Object b, long bOffset, long n) {
        Call call = calls.take();
        call.operands(a, aOffset, b, bOffset, a, 0);
        call.share(workers, n, Partitioning.size(n, 1, IsaKernels.PIECE, workers), false);
        long total = call.total.getAndSet(0);
        calls.give(call);
        return total;
    }

    private final class Call extends ParallelCall {
        final AtomicLong total = new AtomicLong();

        @Override
        protected void run(int part, long first, long count) {
            total.addAndGet(serial.dot(a, aOffset + first, b, bOffset + first, count));
        }
    }
}
