package dev.himada.api;

/** A buffer of 16-bit floats on a {@link Device}. On CUDA with cuBLAS, its products run on the tensor cores. */
public interface ResidentHalves extends Resident {

    /** Returns {@link Encoding#F16} or {@link Encoding#BF16}. */
    Encoding encoding();
}
