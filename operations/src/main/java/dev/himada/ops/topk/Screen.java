package dev.himada.ops.topk;

import dev.himada.internal.memory.Memory;
import dev.himada.ops.base.KernelOperation;

/**
 * The microkernel of {@link ProductBounds}. It estimates each score from a matrix product, bounds the estimate's error, and reports
 * the pairs whose upper bound is not below their query's threshold. A pair that cannot be bounded is reported with NaN.
 */
public interface Screen {
    /** This microkernel is optional, and takes rows of bytes too. */
    enum Op implements KernelOperation<Screen> {
        SCREEN
    }

    /** Packs {@code packed.count} queries, the first of them at an offset, into the panels. It leaves the survivors alone. */
    void pack(Memory queries, long offset, long stride, int cols, PackedQueries packed, Survivors survivors);

    /** Screens the rows that the first {@code count} of the survivors' ids name, and returns the number of pairs that it adds. */
    int screen(Memory rows, long offset, long stride, int cols, int count, PackedQueries packed, Survivors survivors);
}
