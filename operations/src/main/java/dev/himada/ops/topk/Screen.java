package dev.himada.ops.topk;

import dev.himada.internal.memory.Memory;
import dev.himada.ops.base.KernelOperation;

/**
 * The microkernel of {@link ProductBounds}. It estimates each score from a matrix product, bounds the estimate's error, and reports
 * the pairs whose upper bound is not below their query's threshold. A pair that cannot be bounded is reported with NaN.
 */
@FunctionalInterface
public interface Screen {
    /** These microkernels are optional, and take rows of bytes too. The narrow ones work in f32, and also take doubles. */
    enum Op implements KernelOperation<Screen> {
        /** A product in the queries' own type. */
        SCREEN(1),
        SCREEN_BF16(2),
        SCREEN_INT8(4);

        /** How many columns share the room of one real number. */
        final int packing;

        Op(int packing) {
            this.packing = packing;
        }
    }

    /**
     * With no rows, packs a range of the group's queries, which the matrix holds from the offset on. That range starts at a multiple
     * of {@link Survivors#CALL_QUERIES}. Otherwise screens a range of the packed queries against the rows of the matrix that the
     * survivors' first ids name. It packs those rows for the range that starts at 0, and keeps them for the next ranges.
     *
     * @return the number of pairs that it has written to the survivors
     */
    int screen(
            Memory matrix,
            long offset,
            long stride,
            int cols,
            int rows,
            int firstQuery,
            int queries,
            PackedSearch packed,
            Survivors survivors);
}
