package dev.himada.spi.leaf;

import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.kernel.Gemv;
import dev.himada.spi.kernel.Reduction;
import dev.himada.spi.kernel.Rowwise;
import dev.himada.spi.kernel.Search;
import org.jspecify.annotations.Nullable;

/**
 * The inner loops for one instruction set, element type and storage kind. This is all that a CPU back end writes:
 * families build their variants from it, and do the cutting of long calls, the cache blocking and the threading.
 *
 * <p>A leaf is given from 0 to {@link #PIECE} elements, so that native code returns before it holds up a safepoint.
 * Each method may load classes, and may return a new object each time.
 *
 * <p>Exact leaves give the bits of deterministic mode, and offer none of the optional fused kernels. They fuse no
 * multiply-add and take their functions from {@code MathF32} and {@code MathF64}. A sum is cut into blocks of 4,096
 * terms. Term i of a block goes to lane i mod L, where L lanes span 256 bytes and each starts at +0. The lanes are
 * folded by halving (lane j += lane j + half), and the blocks' sums are added in order, starting from +0.
 *
 * @param <S> the operand base: an array type or {@link dev.himada.spi.Memory}
 */
public interface Leaves<S> {
    /** The most elements in one call of a leaf. It is part of the deterministic order of operations. */
    int PIECE = 32_768;

    /** Returns a fold. A sum must keep any term to at most 240 roundings, so it accumulates in blocks. */
    Reduction<S> reduction(Reduction.Op op);

    Search<S> search(Search.Op op);

    Elementwise<S> elementwise(Elementwise.Op op);

    /** Returns a fused kernel for up to {@link #PIECE} elements in all, or null to have one composed of the others. */
    default @Nullable Rowwise<S> rowwise(Rowwise.Op op) {
        return null;
    }

    /**
     * Returns a fused cosine, or null to have one composed of three dot products. It is a·b / (√(a·a) · √(b·b)), worked
     * out in f64, held within [−1, 1] and rounded to the element type; NaN if a squared norm is 0.
     */
    default @Nullable Reduction<S> cosine() {
        return null;
    }

    /**
     * Returns a kernel that shares each load of x between several rows, or null to take one dot product a row. Its
     * sizes are at least 1, {@code cols} is at most {@link #PIECE}, and the matrix at most 4 pieces or 8 rows.
     */
    default @Nullable Gemv<S> gemv() {
        return null;
    }

    /** Returns tiles for bulk scoring, or null to have them composed of {@link #widening} and the reductions. */
    default @Nullable ScoreTiles scoreTiles(ScoreTiles.Op op, boolean byteRows) {
        return null;
    }

    Widening widening();

    Tiles<S> tiles();
}
