package dev.himada.ops.gemm;

import dev.himada.internal.Parameter;
import dev.himada.internal.memory.Element;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The sizes into which a matrix product is cut. The scheme and the names are those of Goto and van de Geijn, and of BLIS.
 *
 * <p>A <b>register tile</b> of MR×NR sums is updated by one outer product for each step of the depth. Around it, a KC×NC block of b is
 * packed into panels of NR columns, and stays in the second-level cache. Strips of MR rows of a then stay in the first-level cache while
 * those panels stream past. This is BLIS with the roles of a and b exchanged, because our matrices are stored by rows. The tiles read a
 * where it lies, and only a large product first copies it in blocks of MC×KC.
 *
 * <p>A native call holds up the garbage collector, so a block is given to the tiles in slabs of rows that take about 50 µs. The C kernels
 * get their numbers from here through {@code signatures.txt}.
 *
 * @param kc the depth of a block
 * @param blockBytes the size of a KC×NC block of b
 * @param leftBytes the size of an MC×KC block of a, or 0 if a is never copied
 */
public record Blocking(int kc, int blockBytes, int leftBytes) {
    // Register tiles. NR is given in vectors.

    /** Without a multiply-add each product needs a register too, so a taller tile would spill. */
    static final int SSE_MR = 4;

    static final int SSE_NR_VECTORS = 2;

    /** 12 sums, 2 vectors of b and a broadcast of a take 15 of the 16 registers. The Vector API's tile is written out for this shape. */
    static final int AVX2_MR = 6;

    static final int AVX2_NR_VECTORS = 2;

    /** 24 sums, 4 vectors of b and a broadcast of a take 29 of the 32 registers, here and in NEON. */
    static final int AVX512_MR = 6;

    static final int AVX512_NR_VECTORS = 4;
    static final int NEON_MR = 6;
    static final int NEON_NR_VECTORS = 4;

    /** Every tile's MR divides this, or nearly does. */
    static final int COMMON_MR = 6;

    // Prefetching.

    /** A shallower tile ends before a prefetch of c could arrive. */
    static final int PREFETCH_DEPTH = 32;

    /** The bytes by which a tile of one or two rows prefetches along b. */
    static final int THIN_AHEAD = 512;

    /** The bytes by which a stream of packed weights is prefetched: one panel of the usual depth. */
    static final int STREAM_AHEAD = 65536;

    /** The rows by which a tile prefetches within a panel that is wider than itself. */
    static final int PANEL_ROWS_AHEAD = 8;

    // Blocks.

    /** The usual depth. Exact variants add their blocks in order, so it is part of the deterministic order. */
    public static final int KC = 256;

    /** The greatest depth of one call of the tiles. */
    public static final int DEEP_KC = 512;

    /** The depth on narrow weights, whose rounded activations are small. */
    static final int ENCODED_KC = 4096;

    /** The MC of a product that decodes narrow weights into floats. */
    static final int DECODING_MC = 240;

    /**
     * With no more rows than one tile, b is read once at the speed of memory. A few whole rows of it then make long streams. This many
     * suit one row of a. With more, the passes over c cost more, so the depth grows with their square if b is in cache.
     */
    static final int THIN_KC = 8;

    static final int THIN_NC = 8192;

    /** A greater b comes from memory, where reading many of its rows side by side defeats the prefetchers of Intel processors. */
    static final int CACHED_BYTES = 16 << 20;

    /** Under this many rows, packed weights come from memory as fast as they are used, and are read a panel at a time. */
    static final int STREAMED_ROWS = 120;

    /** A shallower panel is too little work for a call of its own. */
    static final int LEAST_STREAMED_DEPTH = 128;

    /** The rows of a are copied if there are this many, a page or more apart, and more than a few blocks of b pass over them. */
    static final int LEAST_PACKED_ROWS = 192;

    static final int PACKING_SWEEPS = 2;
    static final int PAGE_BYTES = 4096;

    /** The room for a block of b, and for one of a. */
    static final int MOST_BLOCK_BYTES = 1000 * 1024;

    public static final int LEFT_BYTES = 2 << 20;

    /** The vector multiply-adds in a slab, at two a cycle. */
    static final int SLAB_STEPS = 300_000;

    /** The products in a slab on an unpacked b, with the widest vectors. */
    static final int DIRECT_SLAB_PRODUCTS = 1 << 21;

    /** A product whose sides are all shorter than this power of two is a single call. */
    static final int SMALL_SIDE = 128;

    /** Returns blocks of a quarter of the second-level cache, which leaves room for a and c to pass through. */
    static Blocking usual(int cacheBytes) {
        return new Blocking(KC, Math.clamp(cacheBytes / 4, 128 << 10, MOST_BLOCK_BYTES), LEFT_BYTES);
    }

    /**
     * Returns blocks twice as deep and as large, which pass over c half as often. Where the second-level cache is
     * small they overflow it, since b from the third costs less than more passes over a.
     */
    static Blocking deep(int cacheBytes) {
        return new Blocking(DEEP_KC, Math.clamp(cacheBytes / 2, 512 << 10, MOST_BLOCK_BYTES), LEFT_BYTES);
    }

    /** Returns blocks of half the second-level cache, for a gram matrix. */
    public static Blocking symmetric(int cacheBytes) {
        return new Blocking(KC, Math.clamp(cacheBytes / 2, 128 << 10, 512 << 10), LEFT_BYTES);
    }

    /** Returns these sizes as parameters, the blocks in KB. An exact variant must keep its depth. */
    List<Parameter> parameters(boolean exact) {
        return List.of(
                Parameter.of(
                        "kc",
                        shape -> shape.k() > 192 && shape.m() > 16,
                        kc,
                        exact ? new int[0] : new int[] {128, 192, KC, 384, DEEP_KC}),
                Parameter.of(
                        "b-block",
                        shape -> shape.k() * shape.n() > 1 << 15,
                        blockBytes >> 10,
                        128,
                        256,
                        512,
                        MOST_BLOCK_BYTES >> 10),
                Parameter.of(
                        "a-block",
                        shape -> shape.m() >= LEAST_PACKED_ROWS && shape.k() >= 512,
                        leftBytes >> 10,
                        0,
                        256));
    }

    /** Returns the sizes that such parameters stand for. */
    static Blocking of(Map<String, Parameter> parameters) {
        return new Blocking(
                Objects.requireNonNull(parameters.get("kc")).number(),
                Objects.requireNonNull(parameters.get("b-block")).number() << 10,
                Objects.requireNonNull(parameters.get("a-block")).number() << 10);
    }

    /** Returns the columns of a block of this depth, as a multiple of NR, which is a power of two. */
    public int nc(Element element, int depth, int nr) {
        return Math.max(nr, blockBytes / element.bytes() / depth & -nr);
    }

    /** Returns the rows of a copied block of a. The blocks of m rows are then about equal. */
    int mc(Element element, int m, int mr) {
        int most = leftBytes / element.bytes() / kc / mr * mr;
        return Math.ceilDiv(m, Math.ceilDiv(m, most) * mr) * mr;
    }

    /** Returns how many rows make a slab of so many products. Shallow or narrow blocks still pay for whole tiles and stores. */
    static int slab(int products, int depth, int columns, int mr, int nr) {
        return Math.max(1, products / ((depth + 32) * Math.max(columns, nr)) / mr) * mr;
    }
}
