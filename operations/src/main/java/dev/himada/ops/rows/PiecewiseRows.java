package dev.himada.ops.rows;

import static dev.himada.ops.base.IsaKernels.PIECE;

import dev.himada.ops.base.Layered;
import org.jspecify.annotations.Nullable;

/** Gives a fused microkernel as many rows as fit in a piece. Longer rows go to the composed kernel. */
record PiecewiseRows<S>(Rowwise<S> microkernel, Rowwise<S> composed) implements Rowwise<S>, Layered<Rowwise<S>> {
    @Override
    public void apply(
            S in,
            long inOffset,
            long inStride,
            S out,
            long outOffset,
            long outStride,
            int rows,
            long cols,
            @Nullable S gain,
            long gainOffset,
            @Nullable S shift,
            long shiftOffset,
            double epsilon) {
        boolean fused = cols > 0 && cols <= PIECE;
        // A row costs at least as much as a few vectors do, however short it is.
        int step = fused ? PIECE / (int) Math.max(cols, 16) : Integer.MAX_VALUE;
        for (long row = 0; row < rows; row += step) {
            (fused ? microkernel : composed)
                    .apply(
                            in,
                            inOffset + row * inStride,
                            inStride,
                            out,
                            outOffset + row * outStride,
                            outStride,
                            (int) Math.min(rows - row, step),
                            cols,
                            gain,
                            gainOffset,
                            shift,
                            shiftOffset,
                            epsilon);
        }
    }

    @Override
    public Rowwise<S> upTo(long maxWork) {
        // The first bucket also holds any number of empty rows.
        return maxWork > 16 && maxWork <= PIECE / 4 ? microkernel : this;
    }
}
