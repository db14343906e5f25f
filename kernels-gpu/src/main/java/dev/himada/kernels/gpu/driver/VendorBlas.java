package dev.himada.kernels.gpu.driver;

import dev.himada.spi.memory.Element;

/** The matrix products of a vendor's library, on dense row-major buffers. No size may be 0. */
public interface VendorBlas {
    String name();

    void gemm(long stream, Element element, GemmArguments product);

    void gemv(long stream, Element element, int rows, int cols, double alpha, long a, long x, double beta, long y);
}
