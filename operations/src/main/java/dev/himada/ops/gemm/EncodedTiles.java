package dev.himada.ops.gemm;

import dev.himada.api.Activation;
import dev.himada.internal.encoding.EncodedPanels;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.base.KernelOperation;
import org.jspecify.annotations.Nullable;

/** The optional microkernels of a product with {@link EncodedPanels}. */
public interface EncodedTiles {

    /** One for each encoding of weights, in the order of {@link dev.himada.api.Encoding}. */
    enum Op implements KernelOperation<EncodedTiles> {
        MATMUL_F16,
        MATMUL_BF16,
        MATMUL_INT8,
        MATMUL_INT4
    }

    /** Returns the multiple of rows at which a call may start in the rounded activations. Their room must be one too. */
    int rows();

    /** Returns roughly how many times as fast as the set's f32 tiles these are. */
    int speed();

    /**
     * Rounds m×k activations into native memory, in a layout of the kernels' own that has {@code pitch} bytes for each row.
     *
     * @param depth the row of the weights that the first column meets
     */
    void round(
            int m,
            int k,
            Object a,
            long aOffset,
            long aRow,
            EncodedPanels weights,
            int depth,
            Memory rounded,
            long roundedOffset,
            long pitch);

    /**
     * Writes {@code c = activation(alpha·rounded·weights + beta·c + bias)}, as {@link Matmul} does. Every size is at least 1.
     *
     * @param roundedOffset counts bytes
     * @param weightsOffset counts bytes, and is that of the first panel of a group
     */
    void multiply(
            int m,
            int k,
            int n,
            Memory rounded,
            long roundedOffset,
            long pitch,
            EncodedPanels weights,
            long weightsOffset,
            Object c,
            long cOffset,
            long cRow,
            double alpha,
            double beta,
            @Nullable Object bias,
            long biasOffset,
            Activation activation);
}
