package dev.himada.spi;

import dev.himada.spi.memory.Memory;

/** How two operands share memory. */
enum Overlap {
    NONE,
    SAME,
    PARTIAL;

    static Overlap between(Span a, int bytesA, Span b, int bytesB) {
        if (a.length == 0 || b.length == 0 || !sameAddressSpace(a.memory, b.memory)) {
            return NONE;
        }
        long startA = a.memory.segment.address() + a.offset * bytesA;
        long startB = b.memory.segment.address() + b.offset * bytesB;
        if (startA + a.length * bytesA <= startB || startB + b.length * bytesB <= startA) {
            return NONE;
        }
        if (startA == startB && a.length == b.length && pitch(a) == pitch(b)) {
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
    private static boolean linesMeet(Span a, long firstA, int bytesA, Span b, long firstB, int bytesB) {
        long lineA = firstA;
        long lineB = firstB;
        while (lineA < firstA + a.length * bytesA && lineB < firstB + b.length * bytesB) {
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
    private static long line(Span span) {
        if (span instanceof Grid grid) {
            return grid.colStride == 1 ? grid.cols : grid.rows;
        }
        return span.length;
    }

    /** Returns the distance between the starts of lines. */
    private static long pitch(Span span) {
        if (span instanceof Grid grid) {
            return grid.colStride == 1 ? grid.rowStride : grid.colStride;
        }
        return span.length;
    }
}
