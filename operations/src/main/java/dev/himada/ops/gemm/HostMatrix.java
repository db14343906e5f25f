package dev.himada.ops.gemm;

import dev.himada.internal.device.Region;
import dev.himada.internal.memory.Element;

/** An operand of a {@link Gemm} as rows of host memory, for a library or a device that needs a copy. Those of a transpose are its columns. */
public record HostMatrix(Region stored, boolean transposed) {
    public static HostMatrix a(Gemm<Object> gemm, Element element) {
        return of(gemm.a, element, gemm.aOffset, gemm.m, gemm.k, gemm.aRow, gemm.aCol);
    }

    public static HostMatrix b(Gemm<Object> gemm, Element element) {
        return of(gemm.b, element, gemm.bOffset, gemm.k, gemm.n, gemm.bRow, gemm.bCol);
    }

    public static HostMatrix c(Gemm<Object> gemm, Element element) {
        return of(gemm.c, element, gemm.cOffset, gemm.m, gemm.n, gemm.cRow, 1);
    }

    private static HostMatrix of(
            Object base, Element element, long offset, int rows, int cols, long rowStride, long colStride) {
        return colStride == 1
                ? new HostMatrix(Region.of(base, element, offset, rowStride, rows, cols), false)
                : new HostMatrix(Region.of(base, element, offset, colStride, cols, rows), true);
    }
}
