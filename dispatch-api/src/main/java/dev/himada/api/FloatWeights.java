// Twins: f64
package dev.himada.api;

import dev.himada.internal.Views;
import dev.himada.internal.encoding.EncodedPanels;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.memory.Panels;

/**
 * The right-hand matrix of many products, copied once into the layout that the kernels read. It is immutable, serves
 * every variant and engine, and lives in native memory that the garbage collector frees. That memory counts against neither the
 * heap nor {@code -XX:MaxDirectMemorySize}.
 */
public final class FloatWeights {
    /** The {@code Memory} of full weights, or the {@code EncodedPanels} of narrow ones. */
    final Object panels;

    private final int rows;
    private final int cols;

    private FloatWeights(FloatMatrix matrix) {
        this.panels = Panels.pack(
                Element.F32,
                matrix.rows(),
                matrix.cols(),
                matrix.memory,
                matrix.offset,
                matrix.rowStride,
                matrix.colStride);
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

    /** Returns the bytes of native memory that the packed weights take. */
    public long byteSize() {
        return (panels instanceof EncodedPanels narrow ? narrow.memory() : (Memory) panels).segment.byteSize();
    }

    // Master only.

    private FloatWeights(EncodedPanels panels) {
        this.panels = panels;
        this.rows = panels.k();
        this.cols = panels.n();
    }

    /**
     * Packs a narrow copy of a k×n matrix. Each column has a scale for every 128 rows of INT8, or for every 32 of INT4. A product
     * with BF16 weights rounds its left operand to BF16, and one with integers rounds it to INT8 in the same blocks,
     * except for the few outliers of a block, which stay floats. A row of integer weights that is far greater or smaller than its
     * neighbours gets a scale of its own as well.
     *
     * @throws IllegalArgumentException if the encoding is BINARY, or an element is not finite or is beyond its range
     */
    public static FloatWeights pack(FloatMatrix matrix, Encoding encoding) {
        return new FloatWeights(
                EncodedPanels.pack(Views.reader(matrix.transpose()), matrix.rows(), matrix.cols(), encoding));
    }

    /**
     * Packs the transpose of an n×k matrix without rounding it again. This is how GGUF and safetensors files hold a layer: one row
     * for each output.
     *
     * @throws IllegalArgumentException if the matrix holds bits or unsigned integers, or an element is not finite
     */
    public static FloatWeights packTransposed(EncodedMatrix matrix) {
        return new FloatWeights(EncodedPanels.packTransposed(matrix.encoded));
    }

    // End of master only.
}
