package dev.himada.ops.gemm;

/**
 * How a matrix product is cut up.
 *
 * @param depth the depth of a block
 * @param bytes the size of a block of b
 */
record Blocking(int depth, int bytes) {
    /** The usual depth. Exact variants add their blocks in order, so it is part of the deterministic order. */
    private static final int DEPTH = 256;

    private static final int LEAST_BYTES = 128 << 10;
    private static final int LEAST_DEEP_BYTES = 512 << 10;

    /** Returns blocks of a quarter of the second-level cache, which leaves room for a and c to pass through. */
    static Blocking usual(int cacheBytes) {
        return new Blocking(DEPTH, Math.clamp(cacheBytes / 4, LEAST_BYTES, Workspace.PANEL_BYTES));
    }

    /**
     * Returns blocks twice as deep and as large, which pass over c half as often. Where the second-level cache is
     * small they overflow it, since b from the third costs less than more passes over a.
     */
    static Blocking deep(int cacheBytes) {
        return new Blocking(Tiles.MAX_DEPTH, Math.clamp(cacheBytes / 2, LEAST_DEEP_BYTES, Workspace.PANEL_BYTES));
    }
}
