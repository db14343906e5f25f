package dev.himada.ops.gemm;

import dev.himada.ops.base.KernelOperation;

/** The optional microkernel for a small {@link Matmul#multiplyDense}. */
@FunctionalInterface
public interface DenseProduct<S> {
    enum Op implements KernelOperation<DenseProduct<Object>> {
        MATMUL_DENSE
    }

    /** Each size is from 1 to 127. */
    void multiply(int m, int k, int n, S a, long aOffset, S b, long bOffset, S c, long cOffset);
}
