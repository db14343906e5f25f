package dev.himada.kernels.gpu.offload;

import dev.himada.api.MatrixView;
import dev.himada.internal.Views;
import dev.himada.internal.device.Region;
import dev.himada.internal.memory.Element;

/** An operand of a matrix product in host memory, stored either by rows or transposed. */
record HostMatrix(Region stored, boolean transposed) {
    /** Takes a matrix of which one stride is 1. */
    static HostMatrix of(
            Object base, Element element, long offset, int rows, int cols, long rowStride, long colStride) {
        return colStride == 1
                ? new HostMatrix(Region.of(base, element, offset, rowStride, rows, cols), false)
                : new HostMatrix(Region.of(base, element, offset, colStride, cols, rows), true);
    }

    static HostMatrix of(MatrixView matrix, Element element) {
        return of(
                Views.memory(matrix),
                element,
                Views.offset(matrix),
                Views.rows(matrix),
                Views.cols(matrix),
                Views.rowStride(matrix),
                Views.colStride(matrix));
    }

    /** Returns the memory that holds a range of the matrix's rows. */
    Region rows(long first, long count) {
        return transposed ? stored.cols(first, count) : stored.rows(first, count);
    }
}
