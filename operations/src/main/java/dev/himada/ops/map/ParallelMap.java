package dev.himada.ops.map;

import dev.himada.internal.parallel.ParallelCall;
import dev.himada.internal.parallel.Partitioning;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.internal.parallel.Workers;

/** Maps the parts of a vector on several threads. */
final class ParallelMap implements Elementwise<Object> {
    private static final int GRANULE = 4096;

    private final Elementwise<Object> serial;
    private final Workers workers;
    private final ScratchPool<Call> calls = new ScratchPool<>(Call::new);

    ParallelMap(Elementwise<Object> serial, Workers workers) {
        this.serial = serial;
        this.workers = workers;
    }

    @Override
    public void map(
            Object a, long aOffset, Object b, long bOffset, Object out, long outOffset, long n, double p, double q) {
        Call call = calls.take();
        call.operands(a, aOffset, b, bOffset, out, outOffset);
        call.p = p;
        call.q = q;
        call.share(workers, n, Partitioning.size(n, 1, GRANULE, workers), false);
        calls.give(call);
    }

    private final class Call extends ParallelCall {
        double p;
        double q;

        @Override
        protected void run(int part, long first, long count) {
            serial.map(a, aOffset + first, b, bOffset + first, out, outOffset + first, count, p, q);
        }
    }
}
