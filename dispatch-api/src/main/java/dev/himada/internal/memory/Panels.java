package dev.himada.internal.memory;

import dev.himada.api.Storage;
import java.lang.foreign.MemorySegment;

/**
 * The layout of weights that are packed once and reused. It suits the tiles of every instruction set, so a change of variant needs no
 * new packing. Element (p, j) of a k×n matrix is at {@code (j / width)·k·width + p·width + j % width}.
 */
public final class Panels {
    private static final int WIDTH_BYTES = 256;
    private static final int STAGED_ROWS = 256;

    private Panels() {}

    public static int width(Element element) {
        return WIDTH_BYTES / element.bytes();
    }

    /** Returns a packed copy of a k×n matrix, in native memory that the garbage collector frees. */
    public static Memory pack(Element element, int k, int n, Object b, long offset, long bRow, long bCol) {
        int width = width(element);
        Memory panels = Memory.offHeap(element, Math.ceilDiv((long) n, width) * width * k);
        Object array = b instanceof Memory memory && memory.array != null ? memory.array : b;
        // A panel is gathered in an array and then copied whole, because that is fast before the JIT has compiled it.
        int depth = Math.min(k, STAGED_ROWS);
        Memory staged = Memory.onHeap(element, depth * width);
        Object rows = staged.base(Storage.HEAP);
        for (long first = 0; first < n; first += width) {
            int columns = (int) Math.min(n - first, width);
            if (columns < width) {
                staged.segment.fill((byte) 0);
            }
            for (long top = 0; top < k; top += depth) {
                int count = (int) Math.min(k - top, depth);
                for (int p = 0; p < count; p++) {
                    gather(element, array, offset + (top + p) * bRow + first * bCol, bCol, rows, p * width, columns);
                }
                MemorySegment.copy(
                        staged.segment,
                        0,
                        panels.segment,
                        (first * k + top * width) * element.bytes(),
                        (long) count * WIDTH_BYTES);
            }
        }
        return panels;
    }

    private static void gather(Element element, Object from, long start, long step, Object to, int at, int count) {
        if (step == 1 && !(from instanceof Memory)) {
            System.arraycopy(from, (int) start, to, at, count);
            return;
        }
        for (int j = 0; j < count; j++) {
            element.set(to, at + j, element.get(from, start + j * step));
        }
    }
}
