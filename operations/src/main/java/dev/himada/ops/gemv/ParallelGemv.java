package dev.himada.ops.gemv;

import dev.himada.internal.parallel.ParallelCall;
import dev.himada.internal.parallel.Partitioning;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.internal.parallel.Workers;

/** Shares the rows of a matrix-vector product among threads. */
final class ParallelGemv implements Gemv<Object> {
    private final Gemv<Object> serial;
    private final Workers workers;
    private final ScratchPool<Call> calls = new ScratchPool<>(Call::new);

    ParallelGemv(Gemv<Object> serial, Workers workers) {
        this.serial = serial;
        this.workers = workers;
    }

    @Override
    public void multiply(
            int rows,
            int cols,
            Object a,
            long aOffset,
            long aRow,
            Object x,
            long xOffset,
            Object y,
            long yOffset,
            double alpha,
            double beta) {
        Call call = calls.take();
        call.operands(a, aOffset, x, xOffset, y, yOffset);
        call.cols = cols;
        call.aRow = aRow;
        call.alpha = alpha;
        call.beta = beta;
        call.share(workers, rows, Partitioning.size(rows, cols, 8, workers), false);
        calls.give(call);
    }

    private final class Call extends ParallelCall {
        int cols;
        long aRow;
        double alpha;
        double beta;

        @Override
        protected void run(int part, long first, long count) {
            serial.multiply(
                    (int) count,
                    cols,
                    a,
                    aOffset + first * aRow,
                    aRow,
                    b,
                    bOffset,
                    out,
                    outOffset + first,
                    alpha,
                    beta);
        }
    }
}
