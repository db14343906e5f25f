// Twins: f64, i8
package dev.himada.api;

import dev.himada.spi.Arguments;
import dev.himada.spi.Grid;
import dev.himada.spi.Spans;
import dev.himada.spi.memory.AccessF32Mixed;

/** A row-major matrix over {@link Floats}, or the transpose of one. Like any view, it never copies. */
@SuppressWarnings("exports") // The superclass only holds state, and has no public member.
public final class FloatMatrix extends Grid {
    private FloatMatrix(Floats data, int rows, int cols, long stride) {
        super(data, rows, cols, stride);
    }

    private FloatMatrix(FloatMatrix transposed) {
        super(transposed);
    }

    /**
     * Returns a matrix over a whole array.
     *
     * @throws IllegalArgumentException unless the array has exactly {@code rows * cols} elements
     */
    public static FloatMatrix of(float[] data, int rows, int cols) {
        return of(Floats.of(data), rows, cols);
    }

    /**
     * Returns a matrix over a whole view.
     *
     * @throws IllegalArgumentException unless the view has exactly {@code rows * cols} elements
     */
    public static FloatMatrix of(Floats data, int rows, int cols) {
        Arguments.shape("data", data.length(), rows, cols);
        return of(data, rows, cols, cols);
    }

    /**
     * Returns a matrix whose rows start {@code stride} elements apart. What lies between rows is never touched.
     *
     * @throws IllegalArgumentException if a size is negative or the stride is less than {@code cols}
     * @throws IndexOutOfBoundsException if the last row ends beyond the view
     */
    public static FloatMatrix of(Floats data, int rows, int cols, long stride) {
        return new FloatMatrix(data, rows, cols, stride);
    }

    /** Returns the number of rows. */
    public int rows() {
        return Spans.rows(this);
    }

    /** Returns the number of columns. */
    public int cols() {
        return Spans.cols(this);
    }

    /** Returns one element. */
    public float get(int row, int col) {
        return AccessF32Mixed.get(Spans.memory(this), Spans.index(this, row, col));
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
