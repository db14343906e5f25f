package dev.himada.api;

/**
 * Independent matrix products, run several at a time within a memory budget. One thread builds a batch, and may run it
 * any number of times. Only Himada implements this interface, and may add to it.
 */
public interface MatmulBatch {
    /** Sets the most products that are under way at once. The default is 4. */
    MatmulBatch maxInFlight(int products);

    /** Sets the most bytes that the operands of the products under way may take. The default is 1 GiB. */
    MatmulBatch memoryBudget(long bytes);

    /**
     * Adds {@code c = a·b}. The inputs may be transposes, and may be shared with other products.
     *
     * @throws IllegalArgumentException if the shapes do not agree, or c is read-only or a transpose
     */
    MatmulBatch add(FloatMatrix a, FloatMatrix b, FloatMatrix c);

    /** Adds a product of f64 matrices, by the same rules. */
    MatmulBatch add(DoubleMatrix a, DoubleMatrix b, DoubleMatrix c);

    /**
     * Runs every product, and returns when all are written. What a GPU fails to finish runs as ordinary calls.
     *
     * @throws IllegalArgumentException before anything is written, if one product alone exceeds the budget, or an
     *     output overlaps any other operand
     */
    BatchOutcome run();
}
