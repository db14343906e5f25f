package dev.himada.ops.rows;

import static dev.himada.ops.base.IsaKernels.PIECE;

import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.Layered;
import dev.himada.ops.base.RangeCall;
import dev.himada.ops.base.RangeDriver;
import org.jspecify.annotations.Nullable;

/**
 * Gives a fused microkernel as many rows as fit in a piece. Rows that it cannot take go to the composed kernel.
 *
 * @param withinRow is composed of kernels that share each row among the workers, and takes a few long rows
 */
record RowwiseDriver(
        @Nullable Rowwise<Object> fused, Rowwise<Object> composed, Rowwise<Object> withinRow, Workers workers)
        implements Rowwise<Object>, RangeDriver, Layered<Rowwise<Object>> {
    @Override
    public void apply(
            Object in,
            long inOffset,
            long inStride,
            Object out,
            long outOffset,
            long outStride,
            int rows,
            long cols,
            @Nullable Object gain,
            long gainOffset,
            @Nullable Object shift,
            long shiftOffset,
            double epsilon) {
        boolean fewAndLong = rows < workers.threads() && cols > PIECE;
        // A row costs at least as much as a few vectors do, however short it is.
        int pieceSize = fused != null && cols <= PIECE ? PIECE / (int) Math.max(cols, 16) : rows;
        if (!fewAndLong && (rows > pieceSize || workers.shares(rows, 1))) {
            RangeCall.on(in, inOffset)
                    .second(gain, gainOffset)
                    .third(shift, shiftOffset)
                    .into(out, outOffset)
                    .rowsOf(cols, inStride, outStride)
                    .scalars(epsilon, 0)
                    .run(this, workers, rows, workers.partSize(rows, (double) cols, 1), pieceSize);
        } else if (rows > 0) {
            Rowwise<Object> kernel = fewAndLong ? withinRow : kernelFor(cols);
            kernel.apply(
                    in,
                    inOffset,
                    inStride,
                    out,
                    outOffset,
                    outStride,
                    rows,
                    cols,
                    gain,
                    gainOffset,
                    shift,
                    shiftOffset,
                    epsilon);
        }
    }

    @Override
    public long piece(RangeCall call, long first, long count) {
        Rowwise<Object> kernel = kernelFor(call.cols);
        kernel.apply(
                call.a,
                call.aOffset + first * call.aStride,
                call.aStride,
                call.out,
                call.outOffset + first * call.outStride,
                call.outStride,
                (int) count,
                call.cols,
                call.b,
                call.bOffset,
                call.c,
                call.cOffset,
                call.p);
        return 0;
    }

    private Rowwise<Object> kernelFor(long cols) {
        return fused != null && cols > 0 && cols <= PIECE ? fused : composed;
    }

    @Override
    public Rowwise<Object> upTo(long maxWork) {
        // The first bucket also holds any number of empty rows, which a microkernel does not take.
        return fused != null && workers.threads() == 1 && maxWork > 16 && maxWork <= PIECE / 4 ? fused : this;
    }
}
