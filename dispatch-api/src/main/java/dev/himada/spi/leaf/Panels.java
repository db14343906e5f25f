package dev.himada.spi.leaf;

import dev.himada.spi.Element;
import dev.himada.spi.Memory;
import dev.himada.spi.driver.Cells;

/**
 * The layout of weights that are packed once and reused. It suits every {@link Tiles}, so a change of variant needs no
 * new packing. Element (p, j) of a k×n matrix is at {@code (j / width)·k·width + p·width + j % width}.
 */
public final class Panels {
    private static final int WIDTH_BYTES = 256;

    private Panels() {}

    public static int width(Element element) {
        return WIDTH_BYTES / element.bytes();
    }

    /** Returns a packed copy of a k×n matrix, in native memory that the garbage collector frees. */
    public static Memory pack(Element element, int k, int n, Object b, long offset, long bRow, long bCol) {
        int width = width(element);
        Memory panels = Memory.offHeap(element, Math.ceilDiv((long) n, width) * width * k);
        for (long first = 0; first < n; first += width) {
            for (long p = 0; p < k; p++) {
                for (long j = first; j < Math.min(n, first + width); j++) {
                    Cells.set(
                            element,
                            panels,
                            first * k + p * width + j - first,
                            Cells.get(element, b, offset + p * bRow + j * bCol));
                }
            }
        }
        return panels;
    }
}
