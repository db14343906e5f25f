package dev.himada.api;

import dev.himada.internal.Arguments;

/** A matrix of any element type. Its subclasses have the methods. */
public sealed class MatrixView extends MemoryView permits FloatMatrix, DoubleMatrix, ByteMatrix {
    final int rows;
    final int cols;
    final long rowStride;
    final long colStride;

    MatrixView(MemoryView data, int rows, int cols, long stride) {
        super(data.memory, data.offset, extent(data, rows, cols, stride));
        this.rows = rows;
        this.cols = cols;
        this.rowStride = rows > 1 && cols > 0 ? stride : cols;
        this.colStride = 1;
    }

    /** Makes the transpose of {@code other}. */
    MatrixView(MatrixView other) {
        super(other.memory, other.offset, other.length);
        this.rows = other.cols;
        this.cols = other.rows;
        // The stride along a side of one element means nothing, so such a matrix keeps contiguous rows.
        this.colStride = cols > 1 && rows > 0 ? other.rowStride : 1;
        // Kernels rely on one of the two strides being 1.
        this.rowStride = rows > 1 || colStride != 1 ? other.colStride : cols;
    }

    private static long extent(MemoryView data, int rows, int cols, long stride) {
        Arguments.sizes(rows, cols);
        if (stride < cols) {
            throw new IllegalArgumentException("stride is " + stride + " but a row has " + cols + " elements");
        }
        if (rows == 0 || cols == 0) {
            return 0;
        }
        if (cols > data.length || rows - 1 > (data.length - cols) / stride) {
            throw new IndexOutOfBoundsException("data has " + data.length + " elements, too few for " + rows
                    + " rows of " + cols + " with stride " + stride);
        }
        return (rows - 1) * stride + cols;
    }
}
