package dev.himada.kernels.gpu.driver;

import dev.himada.api.Encoding;
import dev.himada.internal.memory.Element;

/** The matrix products of a vendor's library, on dense row-major buffers. No size may be 0. */
public interface VendorBlas {
    String name();

    void gemm(long stream, Element element, GemmArguments product);

    /** Returns whether the device can multiply F16 or BF16 matrices into f32. */
    default boolean multipliesHalves(Encoding encoding) {
        return false;
    }

    /** Multiplies halves into floats, with sums in f32. */
    default void gemm(long stream, Encoding encoding, GemmArguments product) {
        throw new UnsupportedOperationException(name() + " does not multiply " + encoding);
    }

    void gemv(long stream, Element element, int rows, int cols, double alpha, long a, long x, double beta, long y);
}
