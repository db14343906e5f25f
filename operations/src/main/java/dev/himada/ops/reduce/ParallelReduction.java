package dev.himada.ops.reduce;

import static dev.himada.ops.base.IsaKernels.PIECE;

import dev.himada.internal.parallel.ParallelCall;
import dev.himada.internal.parallel.Partitioning;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.internal.parallel.Workers;

/** Folds the parts of a vector on several threads. Exact kernels take whole subtrees of the serial order, so their bits are the same. */
final class ParallelReduction implements Reduction<Object> {
    /** A shorter part is over before another thread could have started it. */
    private static final int LEAST_PART = 4096;

    private final int granule;
    private final PiecewiseReduction<Object> serial;
    private final Workers workers;
    private final ScratchPool<Call> calls = new ScratchPool<>(Call::new);

    ParallelReduction(PiecewiseReduction<Object> serial, boolean exact, Workers workers) {
        this.granule = exact ? PIECE : LEAST_PART;
        this.serial = serial;
        this.workers = workers;
    }

    @Override
    public double reduce(Object a, long aOffset, Object b, long bOffset, long n) {
        if (n <= granule) {
            return serial.reduce(a, aOffset, b, bOffset, n);
        }
        Call call = calls.take();
        call.operands(a, aOffset, b, bOffset, a, 0);
        double result = call.join(
                0, call.share(workers, n, Long.highestOneBit(Partitioning.size(n, 1, granule, workers)), false));
        calls.give(call);
        return result;
    }

    private final class Call extends ParallelCall {
        /** Rounding a part down to a power of two at most doubles their number. */
        private final double[] results = new double[2 * Partitioning.PER_THREAD * workers.threads()];

        @Override
        protected void run(int part, long first, long count) {
            results[part] = serial.reduce(a, aOffset + first, b, bOffset + first, count);
        }

        double join(int from, int count) {
            int half = (int) PiecewiseReduction.firstHalf(count);
            return count == 1 ? results[from] : serial.join(join(from, half), join(from + half, count - half));
        }
    }
}
