package dev.himada.index;

/** The most floats in a page, and the most pages in a segment. */
public record PageLayout(int pageElements, int segmentPages) {
    private static final int SEGMENT_BYTES = 64 << 20;
    private static final int ARRAY_HEADER_BYTES = 64;

    /** G1 cuts a heap into about this many regions, whose size is a power of two from 1 to 32 MiB. */
    private static final int REGIONS = 2048;

    /**
     * Returns the layout in which a page fills one region of G1. The collector then never copies a page, needs no run of free
     * regions for it, and wastes no room beside it.
     */
    public static PageLayout forHeap(long heapBytes) {
        int region = Integer.highestOneBit(2 * Math.clamp(heapBytes / REGIONS, 1 << 20, 32 << 20) - 1);
        return new PageLayout((region - ARRAY_HEADER_BYTES) / Float.BYTES, SEGMENT_BYTES / region);
    }

    int pageRows(int cols) {
        return Math.max(1, pageElements / cols);
    }

    int segmentRows(int cols) {
        return pageRows(cols) * segmentPages;
    }
}
