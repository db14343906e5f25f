package dev.himada.ops.reduce;

import static dev.himada.ops.base.IsaKernels.PIECE;

import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.Layered;
import dev.himada.ops.base.RangeCall;
import dev.himada.ops.base.RangeDriver;

/**
 * Folds a vector of any length. A piece's result travels as the bits of a double.
 *
 * @param exact whether a part must be whole pieces, so that any number of threads give the same bits
 */
record ReductionDriver(Reduction.Op op, Element element, Reduction<Object> microkernel, boolean exact, Workers workers)
        implements Reduction<Object>, RangeDriver, Layered<Reduction<Object>> {
    /** A shorter part is over before another thread could have started it. */
    private static final int LEAST_PART = 4096;

    @Override
    public double reduce(Object a, long aOffset, Object b, long bOffset, long n) {
        if (isOnePiece(n)) {
            return microkernel.reduce(a, aOffset, b, bOffset, n);
        }
        // A part that is a power of two is a subtree of the pairwise order.
        long partSize = workers.threads() == 1 ? n : Long.highestOneBit(workers.partSize(n, 1, leastPart()));
        return Double.longBitsToDouble(
                RangeCall.on(a, aOffset).second(b, bOffset).run(this, workers, n, partSize, PIECE));
    }

    @Override
    public long piece(RangeCall call, long first, long count) {
        return Double.doubleToRawLongBits(
                microkernel.reduce(call.a, call.aOffset + first, call.b, call.bOffset + first, count));
    }

    @Override
    public long join(RangeCall call, long leftBits, long rightBits) {
        double left = Double.longBitsToDouble(leftBits);
        double right = Double.longBitsToDouble(rightBits);
        if (op == Op.MIN) {
            return Double.doubleToRawLongBits(Math.min(left, right));
        }
        return Double.doubleToRawLongBits(op == Op.MAX ? Math.max(left, right) : element.round(left + right));
    }

    private int leastPart() {
        return exact ? PIECE : LEAST_PART;
    }

    private boolean isOnePiece(long n) {
        return n <= PIECE && !workers.shares(n, leastPart());
    }

    @Override
    public Reduction<Object> upTo(long maxWork) {
        return isOnePiece(maxWork) ? microkernel : this;
    }
}
