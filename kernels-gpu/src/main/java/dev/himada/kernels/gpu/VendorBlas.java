package dev.himada.kernels.gpu;

import dev.himada.spi.memory.Element;

/** A vendor's products on dense row-major buffers. No size is 0. */
interface VendorBlas {
    String name();

    void gemm(long stream, Element element, Gemm product);

    void gemv(long stream, Element element, int rows, int cols, double alpha, long a, long x, double beta, long y);
}
