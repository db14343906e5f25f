// Twins: f64, i8
package dev.himada.api;

import dev.himada.internal.Arguments;
import dev.himada.internal.Views;
import dev.himada.internal.memory.AccessF32Mixed;
import java.util.Objects;

/** A row-major matrix over {@link Floats}, or the transpose of one. Like any view, it never copies. */
public final class FloatMatrix extends MatrixView {
    private FloatMatrix(Floats data, int rows, int cols, long stride) {
        super(data, rows, cols, stride);
    }

    private FloatMatrix(FloatMatrix transposed) {
        super(transposed);
    }

    /**
     * Returns a matrix over the start of an array.
     *
     * @throws IllegalArgumentException if the array has fewer than {@code rows * cols} elements
     */
    public static FloatMatrix of(float[] data, int rows, int cols) {
        return of(Floats.of(data), rows, cols);
    }

    /**
     * Returns a matrix over the start of a view.
     *
     * @throws IllegalArgumentException if the view has fewer than {@code rows * cols} elements
     */
    public static FloatMatrix of(Floats data, int rows, int cols) {
        Arguments.shape("data", data.length(), rows, cols);
        return of(data, rows, cols, cols);
    }

    /**
     * Returns a matrix whose rows start {@code stride} elements apart. What lies between rows is never touched.
     *
     * @param data the elements, from the first of the first row
     * @param rows the number of rows
     * @param cols the number of columns
     * @param stride the elements from the start of one row to the start of the next
     * @throws IllegalArgumentException if a size is negative or the stride is less than {@code cols}
     * @throws IndexOutOfBoundsException if the last row ends beyond the view
     */
    public static FloatMatrix of(Floats data, int rows, int cols, long stride) {
        return new FloatMatrix(data, rows, cols, stride);
    }

    /** Returns the number of rows. */
    public int rows() {
        return rows;
    }

    /** Returns the number of columns. */
    public int cols() {
        return cols;
    }

    /** Returns one element. */
    public float get(int row, int col) {
        return AccessF32Mixed.get(memory, Views.index(this, row, col));
    }

    /**
     * Returns the part of this matrix that starts at an element and has this shape, over the same memory.
     *
     * @param row the first row of the part
     * @param col the first column of the part
     * @param rows the number of rows
     * @param cols the number of columns
     * @throws IndexOutOfBoundsException if it does not lie within this matrix
     */
    public FloatMatrix slice(int row, int col, int rows, int cols) {
        Objects.checkFromIndexSize(row, rows, rows());
        Objects.checkFromIndexSize(col, cols, cols());
        if (colStride != 1) {
            return transpose().slice(col, row, cols, rows).transpose();
        }
        long skipped = rows == 0 || cols == 0 ? 0 : row * rowStride + col;
        return of(new Floats(memory, offset + skipped, length - skipped), rows, cols, rowStride);
    }

    /** Returns the transpose, over the same memory. */
    public FloatMatrix transpose() {
        return new FloatMatrix(this);
    }

    /**
     * Returns a view of a row, which can then be moved to any other.
     *
     * @throws IllegalArgumentException if this is a transpose, whose rows are not contiguous
     */
    public FloatRow row(int row) {
        Arguments.contiguousRows("the matrix", this);
        return new FloatRow(this).moveTo(row);
    }

    @Override
    public String toString() {
        return "FloatMatrix[" + rows() + "x" + cols() + "]";
    }
}
