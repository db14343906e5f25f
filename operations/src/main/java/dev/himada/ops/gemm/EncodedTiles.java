package dev.himada.ops.gemm;

import dev.himada.internal.encoding.EncodedPanels;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.base.KernelOperation;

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
     * Rounds a product's a into native memory, in a layout of the kernels' own that has {@code pitch} bytes for each row.
     *
     * @param depth the row of the weights that the first column meets
     */
    void round(Gemm<Object> gemm, int depth, Memory rounded, long roundedOffset, long pitch);

    /**
     * Multiplies rounded activations, for sizes of at least 1. The offsets and strides of a and b count bytes, and b starts at the
     * first panel of a group.
     */
    void multiply(Gemm<Object> gemm);
}
