package dev.himada.spi.leaf;

import dev.himada.spi.kernel.Elementwise;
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

    Tiles<S> tiles();
}
