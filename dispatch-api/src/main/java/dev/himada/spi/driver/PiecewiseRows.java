package dev.himada.spi.driver;

import static dev.himada.spi.leaf.Leaves.PIECE;

import dev.himada.spi.kernel.Rowwise;

/** Gives a fused leaf as many rows as fit in a piece. Longer rows go to the composed kernel. */
record PiecewiseRows<S>(Rowwise<S> leaf, Rowwise<S> composed) implements Rowwise<S>, Layered<Rowwise<S>> {
    @Override
    public void apply(S in, long inOffset, long inStride, S out, long outOffset, long outStride, int rows, long cols) {
        if (cols > PIECE || cols == 0) {
            composed.apply(in, inOffset, inStride, out, outOffset, outStride, rows, cols);
            return;
        }
        // A row costs at least as much as a few vectors do, however short it is.
        int step = PIECE / (int) Math.max(cols, 16);
        for (long row = 0; row < rows; row += step) {
            int count = (int) Math.min(rows - row, step);
            leaf.apply(
                    in, inOffset + row * inStride, inStride, out, outOffset + row * outStride, outStride, count, cols);
        }
    }

    @Override
    public Rowwise<S> upTo(long maxWork) {
        return maxWork <= PIECE / 4 ? leaf : this;
    }
}
