package dev.himada.kernels.gpu.driver;

import dev.himada.api.Encoding;
import dev.himada.internal.memory.Element;
import dev.himada.ops.gemm.Gemm;

/** The matrix products of a vendor's library, on dense buffers, without the bias and the activation. No size may be 0. */
public interface VendorBlas {
    String name();

    void gemm(long stream, Element element, Gemm<Long> product);

    /** Returns whether the device can multiply F16 or BF16 matrices into f32. */
    default boolean multipliesHalves(Encoding encoding) {
        return false;
    }

    /** Multiplies halves, whose rows may have gaps, with sums in f32. The result is in f32 too, unless it is to be narrow. */
    default void gemm(long stream, Encoding encoding, Gemm<Long> product, boolean narrowResult) {
        throw new UnsupportedOperationException(name() + " does not multiply " + encoding);
    }

    /** Multiplies dense halves into f32 and adds the bias in the same kernel. Returns false, having done nothing, if it cannot. */
    default boolean gemmWithBias(long stream, Encoding encoding, Gemm<Long> product, long bias) {
        return false;
    }

    /** Takes a product whose b is one column. */
    void gemv(long stream, Element element, Gemm<Long> product);
}
