package dev.himada.spi;

/** How two operands share memory. */
enum Overlap {
    NONE,
    SAME,
    PARTIAL;

    static Overlap between(Span a, Span b, Element element) {
        if (a.length == 0 || b.length == 0 || !sameAddressSpace(a.memory, b.memory)) {
            return NONE;
        }
        int bytes = element.bytes();
        long startA = a.memory.segment.address() + a.offset * bytes;
        long startB = b.memory.segment.address() + b.offset * bytes;
        if (startA + a.length * bytes <= startB || startB + b.length * bytes <= startA) {
            return NONE;
        }
        if (startA == startB && a.length == b.length && pitch(a) == pitch(b)) {
            return SAME;
        }
        return linesMeet(a, startA, b, startB, bytes) ? PARTIAL : NONE;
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
    private static boolean linesMeet(Span a, long firstA, Span b, long firstB, int bytes) {
        long lineA = firstA;
        long lineB = firstB;
        while (lineA < firstA + a.length * bytes && lineB < firstB + b.length * bytes) {
            if (lineA + line(a) * bytes <= lineB) {
                lineA += pitch(a) * bytes;
            } else if (lineB + line(b) * bytes <= lineA) {
                lineB += pitch(b) * bytes;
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
