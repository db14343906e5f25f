package dev.himada.ops.analytics;

import dev.himada.api.MatrixView;
import dev.himada.api.MemoryView;
import dev.himada.internal.Views;
import dev.himada.internal.check.Operand;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.Memory;

/** A matrix with contiguous rows, which start {@code stride} elements apart. A vector is one row. */
public record Block(Memory memory, long offset, long stride, int rows, long cols) {
    public static Block of(MemoryView view) {
        return view instanceof MatrixView matrix
                ? new Block(
                        Views.memory(matrix),
                        Views.offset(matrix),
                        Views.rowStride(matrix),
                        Views.rows(matrix),
                        Views.cols(matrix))
                : new Block(Views.memory(view), Views.offset(view), Views.length(view), 1, Views.length(view));
    }

    public static Block of(Operand operand) {
        return new Block(
                operand.memory(),
                operand.offset(),
                operand.rowStride(),
                Math.toIntExact(operand.rows()),
                operand.cols());
    }

    /** Returns narrow rows. Their offset and stride count bytes. */
    public static Block of(EncodedRows rows) {
        return new Block(rows.memory(), rows.offset(), rows.stride(), rows.rows(), rows.cols());
    }

    /** Returns a matrix without gaps at the start of some memory. */
    public static Block dense(Memory memory, int rows, long cols) {
        return new Block(memory, 0, cols, rows, cols);
    }

    /** Returns the index of an element in the memory. */
    public long at(long row, long col) {
        return offset + row * stride + col;
    }

    public Block part(long row, long col, long height, long width) {
        return new Block(memory, at(row, col), stride, (int) height, width);
    }

    /** Returns whether the rows follow each other without gaps. */
    public boolean isDense() {
        return stride == cols || rows <= 1;
    }
}
