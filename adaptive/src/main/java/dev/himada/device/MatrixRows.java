package dev.himada.device;

import dev.himada.api.MatrixView;
import dev.himada.internal.Views;
import dev.himada.internal.device.Region;
import dev.himada.internal.jdk21.UncountedMemory;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import java.lang.foreign.Arena;
import java.util.function.Consumer;

/** Presents any matrix as rows of adjacent elements, which is all that a residence copies. */
final class MatrixRows {
    /** A transpose is gathered in squares of this side, whose lines on both sides stay in cache. */
    private static final int BLOCK = 32;

    private MatrixRows() {}

    /** Gives the rows to {@code reader}. Those of a transpose are a copy, which is freed when it returns. */
    static void lend(Element element, MatrixView matrix, Consumer<Region> reader) {
        int rows = Views.rows(matrix);
        int cols = Views.cols(matrix);
        Memory memory = Views.memory(matrix);
        if (Views.colStride(matrix) == 1) {
            reader.accept(Region.of(memory, element, Views.offset(matrix), Views.rowStride(matrix), rows, cols));
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            Memory copy = Memory.of(UncountedMemory.allocate(arena, (long) rows * cols * element.bytes()), element);
            for (long top = 0; top < rows; top += BLOCK) {
                for (long left = 0; left < cols; left += BLOCK) {
                    for (int row = (int) top; row < Math.min(rows, top + BLOCK); row++) {
                        for (int col = (int) left; col < Math.min(cols, left + BLOCK); col++) {
                            double value = element.get(memory, Views.index(matrix, row, col));
                            element.set(copy, (long) row * cols + col, value);
                        }
                    }
                }
            }
            reader.accept(Region.of(copy, element, 0, cols, rows, cols));
        }
    }
}
