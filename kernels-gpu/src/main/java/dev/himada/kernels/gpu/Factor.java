package dev.himada.kernels.gpu;

import dev.himada.spi.Grid;
import dev.himada.spi.Spans;
import dev.himada.spi.device.Region;
import dev.himada.spi.memory.Element;

/** One side of a product, as it lies in host memory. */
record Factor(Region stored, boolean transposed) {
    /** Takes a matrix of which one stride is 1. */
    static Factor of(Object base, Element element, long offset, int rows, int cols, long rowStride, long colStride) {
        return colStride == 1
                ? new Factor(Region.of(base, element, offset, rowStride, rows, cols), false)
                : new Factor(Region.of(base, element, offset, colStride, cols, rows), true);
    }

    static Factor of(Grid grid, Element element) {
        return of(
                Spans.memory(grid),
                element,
                Spans.offset(grid),
                Spans.rows(grid),
                Spans.cols(grid),
                Spans.rowStride(grid),
                Spans.colStride(grid));
    }

    /** Returns what holds some of the matrix's rows. */
    Region rows(long first, long count) {
        return transposed ? stored.cols(first, count) : stored.rows(first, count);
    }
}
