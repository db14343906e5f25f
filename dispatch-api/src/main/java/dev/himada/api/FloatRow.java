// Twins: f64, i8
package dev.himada.api;

import java.util.Objects;

/**
 * A movable view of one row of a matrix, for walking the rows without a new view for each. Give each thread its own.
 *
 * @see FloatMatrix#row(int)
 */
public final class FloatRow extends Floats {
    private final FloatMatrix matrix;

    FloatRow(FloatMatrix matrix) {
        super(matrix.memory, matrix.offset, matrix.cols());
        this.matrix = matrix;
    }

    /**
     * Moves this view to another row and returns it.
     *
     * @throws IndexOutOfBoundsException if the matrix has no such row
     */
    public FloatRow moveTo(int row) {
        offset = matrix.offset + Objects.checkIndex(row, matrix.rows()) * matrix.rowStride;
        return this;
    }
}
