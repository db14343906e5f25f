package dev.himada.ops.gemm;

import dev.himada.api.Activation;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.base.KernelOperation;
import org.jspecify.annotations.Nullable;

/**
 * The register-tiled core of matrix multiplication. The driver packs a block of b that fits the second-level cache,
 * then sweeps slabs of a over it: a few rows of a stay in the first-level cache while the panels of b stream past.
 *
 * <p>Exact tiles start each sum at +0, add the products in order of depth without fused multiply-adds, and store
 * {@code activation((alpha·sum + beta·c) + bias)}, leaving out the terms of a zero beta and an absent bias.
 */
public interface Tiles<S> {
    /** The microkernel that every matrix product needs. */
    enum Op implements KernelOperation<Tiles<Object>> {
        MATMUL
    }

    /** The optional tiles on an unpacked b with contiguous rows, for sizes of at least 1 and a depth of up to {@link #MAX_DEPTH}. */
    enum Direct implements KernelOperation<Matmul<Object>> {
        MATMUL_DIRECT
    }

    /** The greatest depth of one call. */
    int MAX_DEPTH = 512;

    /** The elements in {@link Workspace#spare}. */
    int SPARE = 16 * MAX_DEPTH + 1024;

    /** Returns the rows of a register tile. */
    int rows();

    /** Returns the columns of a register tile: a power of two that spans at most 256 bytes. */
    int columns();

    /** Returns whether panels are kept in aligned native memory rather than in an array. */
    boolean packsOffHeap();

    /**
     * Copies a k×n block of b, with one stride of 1, to the start of {@code panels}. Element (p, j) goes to {@code (j /
     * columns)·k·columns + p·columns + j % columns}, and zeros fill the last panel.
     */
    void pack(int k, int n, S b, long bOffset, long bRow, long bCol, Memory panels);

    /**
     * Does what {@link dev.himada.ops.gemm.Matmul} does, for sizes of at least 1, with element (p, j) of b at {@code
     * panelOffset + (j / width)·panelStride + p·width + j % width}. The width is a multiple of {@link #columns}, and
     * the padding of the last panel may be read. A {@code panelStride} of 0 says that there is one panel, and that the next calls read the memory after it. {@code spare} is an array that the tiles may use as they like.
     */
    void multiply(
            int m,
            int k,
            int n,
            S a,
            long aOffset,
            long aRow,
            long aCol,
            Memory panels,
            long panelOffset,
            int width,
            long panelStride,
            S c,
            long cOffset,
            long cRow,
            double alpha,
            double beta,
            @Nullable S bias,
            long biasOffset,
            Activation activation,
            Memory spare);
}
