package dev.himada.spi.driver;

import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.kernel.Reduction;
import dev.himada.spi.kernel.Rowwise;

/** Softmax as four passes over each row, for rows of any length. This is also its deterministic order. */
record ComposedSoftmax<S>(Reduction<S> max, Elementwise<S> exp, Reduction<S> sum, Elementwise<S> scale)
        implements Rowwise<S> {
    @Override
    public void apply(S in, long inOffset, long inStride, S out, long outOffset, long outStride, int rows, long cols) {
        for (int row = 0; row < rows && cols > 0; row++) {
            long from = inOffset + row * inStride;
            long to = outOffset + row * outStride;
            exp.map(in, from, in, from, out, to, cols, max.reduce(in, from, in, from, cols), 0);
            scale.map(out, to, out, to, out, to, cols, 1 / sum.reduce(out, to, out, to, cols), 0);
        }
    }
}
