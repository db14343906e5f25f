package dev.himada.internal;

import dev.himada.api.MatrixView;
import dev.himada.api.MemoryView;
import dev.himada.internal.memory.Memory;

/** How two operands share memory. */
public enum Overlap {
    NONE,
    SAME,
    PARTIAL;

    public static Overlap between(MemoryView a, int bytesA, MemoryView b, int bytesB) {
        if (Views.length(a) == 0 || Views.length(b) == 0 || !sameAddressSpace(Views.memory(a), Views.memory(b))) {
            return NONE;
        }
        long startA = Views.memory(a).segment.address() + Views.offset(a) * bytesA;
        long startB = Views.memory(b).segment.address() + Views.offset(b) * bytesB;
        if (startA + Views.length(a) * bytesA <= startB || startB + Views.length(b) * bytesB <= startA) {
            return NONE;
        }
        if (startA == startB && Views.length(a) == Views.length(b) && pitch(a) == pitch(b)) {
            return SAME;
        }
        return linesMeet(a, startA, bytesA, b, startB, bytesB) ? PARTIAL : NONE;
    }

    private static boolean sameAddressSpace(Memory a, Memory b) {
        if (a.array != null && b.array != null) {
            return a.array == b.array;
        }
        if (a.segment.isNative() || b.segment.isNative()) {
            return a.segment.isNative() && b.segment.isNative();
        }
        return a.segment.asOverlappingSlice(b.segment).isPresent();
    }

    /** Blocks of one larger matrix interleave without sharing an element, so this walks the lines of both. */
    private static boolean linesMeet(MemoryView a, long firstA, int bytesA, MemoryView b, long firstB, int bytesB) {
        long lineA = firstA;
        long lineB = firstB;
        while (lineA < firstA + Views.length(a) * bytesA && lineB < firstB + Views.length(b) * bytesB) {
            if (lineA + line(a) * bytesA <= lineB) {
                lineA += pitch(a) * bytesA;
            } else if (lineB + line(b) * bytesB <= lineA) {
                lineB += pitch(b) * bytesB;
            } else {
                return true;
            }
        }
        return false;
    }

    /** Returns the number of contiguous elements in each line. */
    private static long line(MemoryView view) {
        if (view instanceof MatrixView matrix) {
            return Views.colStride(matrix) == 1 ? Views.cols(matrix) : Views.rows(matrix);
        }
        return Views.length(view);
    }

    /** Returns the distance between the starts of lines. */
    private static long pitch(MemoryView view) {
        if (view instanceof MatrixView matrix) {
            return Views.colStride(matrix) == 1 ? Views.rowStride(matrix) : Views.colStride(matrix);
        }
        return Views.length(view);
    }
}
