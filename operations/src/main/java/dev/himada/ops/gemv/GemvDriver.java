package dev.himada.ops.gemv;

import static dev.himada.ops.base.IsaKernels.PIECE;

import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.Layered;
import dev.himada.ops.base.RangeCall;
import dev.himada.ops.base.RangeDriver;
import org.jspecify.annotations.Nullable;

/** Gives a fused microkernel a few rows of a matrix at a time. Rows that it cannot take go to the composed kernel. */
record GemvDriver(@Nullable Gemv<Object> fused, Gemv<Object> composed, Workers workers)
        implements Gemv<Object>, RangeDriver, Layered<Gemv<Object>> {
    /** Parts and pieces are multiples of this many rows, among which a microkernel shares each load of x. */
    private static final int LEAST_ROWS = 8;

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
        int pieceSize = fused != null && cols <= PIECE
                ? Math.max(LEAST_ROWS, (4 * PIECE / Math.max(cols, 16)) & -LEAST_ROWS)
                : rows;
        if (rows > pieceSize || workers.shares(rows, LEAST_ROWS)) {
            RangeCall.on(a, aOffset)
                    .second(x, xOffset)
                    .into(y, yOffset)
                    .rowsOf(cols, aRow, 1)
                    .scalars(alpha, beta)
                    .run(this, workers, rows, workers.partSize(rows, cols, LEAST_ROWS), pieceSize);
        } else if (rows > 0) {
            kernelFor(cols).multiply(rows, cols, a, aOffset, aRow, x, xOffset, y, yOffset, alpha, beta);
        }
    }

    @Override
    public long piece(RangeCall call, long first, long count) {
        long top = call.aOffset + first * call.aStride;
        Gemv<Object> kernel = kernelFor(call.cols);
        kernel.multiply(
                (int) count,
                (int) call.cols,
                call.a,
                top,
                call.aStride,
                call.b,
                call.bOffset,
                call.out,
                call.outOffset + first,
                call.p,
                call.q);
        return 0;
    }

    private Gemv<Object> kernelFor(long cols) {
        return fused != null && cols > 0 && cols <= PIECE ? fused : composed;
    }

    @Override
    public Gemv<Object> upTo(long maxWork) {
        // The first bucket also holds empty matrices, which a microkernel does not take.
        return fused != null && workers.threads() == 1 && maxWork > 16 && maxWork <= PIECE ? fused : this;
    }
}
