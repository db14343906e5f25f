package dev.himada.ops.gemv;

import static dev.himada.ops.base.IsaKernels.PIECE;

import dev.himada.internal.memory.Element;
import dev.himada.ops.base.Layered;
import dev.himada.ops.reduce.Reduction;
import org.jspecify.annotations.Nullable;

/** Gives a fused microkernel a few pieces of a matrix at a time. Without one, takes a dot product for each row. */
record PiecewiseGemv<S>(
        Element element, Reduction<S> dot, @Nullable Gemv<S> microkernel) implements Gemv<S>, Layered<Gemv<S>> {
    @Override
    public void multiply(
            int rows,
            int cols,
            S a,
            long aOffset,
            long aRow,
            S x,
            long xOffset,
            S y,
            long yOffset,
            double alpha,
            double beta) {
        if (microkernel != null && cols > 0 && cols <= PIECE) {
            int step = Math.max(8, (4 * PIECE / Math.max(cols, 16)) & -8);
            for (long row = 0; row < rows; row += step) {
                microkernel.multiply(
                        (int) Math.min(rows - row, step),
                        cols,
                        a,
                        aOffset + row * aRow,
                        aRow,
                        x,
                        xOffset,
                        y,
                        yOffset + row,
                        alpha,
                        beta);
            }
            return;
        }
        for (int row = 0; row < rows; row++) {
            double value = cols == 0 ? 0 : element.round(alpha * dot.reduce(a, aOffset + row * aRow, x, xOffset, cols));
            element.set(
                    y, yOffset + row, beta == 0 ? value : value + element.round(beta * element.get(y, yOffset + row)));
        }
    }

    @Override
    public Gemv<S> upTo(long maxWork) {
        // The first bucket also holds empty matrices.
        return microkernel != null && maxWork > 16 && maxWork <= PIECE ? microkernel : this;
    }
}
