package dev.himada.ops.gemm;

import dev.himada.internal.memory.Memory;
import dev.himada.ops.base.KernelOperation;

/**
 * The register tiles of a matrix product, which {@link Blocking} explains.
 *
 * <p>Exact tiles start each sum at +0, add the products in order of depth without fused multiply-adds, and store
 * {@code activation((alpha·sum + beta·c) + bias)}, leaving out the terms of a zero beta and an absent bias.
 */
public interface Tiles<S> {
    /** The microkernel that every matrix product needs. */
    enum Op implements KernelOperation<Tiles<Object>> {
        MATMUL
    }

    /** The optional tiles on an unpacked b with contiguous rows, for sizes of at least 1 and a depth of up to {@link Blocking#DEEP_KC}. */
    enum Direct implements KernelOperation<Matmul<Object>> {
        MATMUL_DIRECT
    }

    /** The elements in {@link Workspace#spare}. */
    int SPARE = 16 * Blocking.DEEP_KC + 1024;

    /** Returns MR, the rows of a register tile. */
    int rows();

    /** Returns NR, the columns of a register tile: a power of two that spans at most 256 bytes. */
    int columns();

    /** Returns whether panels are kept in aligned native memory rather than in an array. */
    boolean packsOffHeap();

    /**
     * Copies a k×n block of b, with one stride of 1, to the start of {@code panels}. Element (p, j) goes to {@code (j /
     * columns)·k·columns + p·columns + j % columns}, and zeros fill the last panel.
     */
    void pack(int k, int n, S b, long bOffset, long bRow, long bCol, Memory panels);

    /**
     * Multiplies by a b that is a {@link Memory} of panels, for sizes of at least 1. Their width is a multiple of {@link #columns}, and
     * the padding of the last may be read. A stride of 0 says that there is one panel, and that the next calls read the memory after it.
     *
     * @param spare an array that the tiles may use as they like
     */
    void multiply(Gemm<S> gemm, Memory spare);
}
