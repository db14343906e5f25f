package dev.himada.ops.rows;

import dev.himada.ops.base.KernelOperation;
import org.jspecify.annotations.Nullable;

/** Rescales each row of a matrix by statistics of that row. */
@FunctionalInterface
public interface Rowwise<S> {
    /** What is done to each row. A microkernel for one is optional, and gets up to a piece of elements in all. */
    enum Op implements KernelOperation<Rowwise<Object>> {
        /** exp(x − max) / Σ exp(x − max). */
        SOFTMAX,
        /** x / ‖x‖. A row of zeros stays as it is. */
        NORMALIZE,
        /** (x − mean) / √(variance + epsilon) · gain + shift, where the variance divides by the length. */
        LAYER_NORM,
        /** x / √(mean of x² + epsilon) · gain. */
        RMS_NORM
    }

    /**
     * Writes {@code rows} rows of {@code cols} elements; either may be 0. The output may be the input exactly. The gain
     * and the shift have one element for each column, and either may be absent.
     */
    void apply(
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
            double epsilon);
}
