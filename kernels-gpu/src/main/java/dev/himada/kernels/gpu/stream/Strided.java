package dev.himada.kernels.gpu.stream;

/** A matrix in a buffer of the device. A stride is 0 along a side that is broadcast. */
public record Strided(long buffer, long offset, long rowStride, long colStride) {
    public static Strided dense(long buffer, long cols) {
        return new Strided(buffer, 0, cols, 1);
    }
}
