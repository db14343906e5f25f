// Twins: f64
package dev.himada.api;

import dev.himada.spi.Span;
import dev.himada.spi.Spans;
import dev.himada.spi.memory.Element;
import dev.himada.spi.memory.Panels;

/**
 * The right-hand matrix of many products, copied once into the layout that the kernels read. It is immutable, serves
 * every variant and engine, and lives in native memory that the garbage collector frees. That memory counts against neither the
 * heap nor {@code -XX:MaxDirectMemorySize}.
 */
@SuppressWarnings("exports") // The superclass only holds state, and has no public member.
public final class FloatWeights extends Span {
    private final int rows;
    private final int cols;

    private FloatWeights(FloatMatrix matrix) {
        super(
                Panels.pack(
                        Element.F32,
                        matrix.rows(),
                        matrix.cols(),
                        Spans.memory(matrix),
                        Spans.offset(matrix),
                        Spans.rowStride(matrix),
                        Spans.colStride(matrix)),
                0,
                0);
        this.rows = matrix.rows();
        this.cols = matrix.cols();
    }

    /** Packs a copy of a k×n matrix, which may be strided or transposed. */
    public static FloatWeights pack(FloatMatrix matrix) {
        return new FloatWeights(matrix);
    }

    /** Returns k. */
    public int rows() {
        return rows;
    }

    /** Returns n. */
    public int cols() {
        return cols;
    }
}
