// Twins: f64, 128-bit, off-heap, mixed
package dev.himada.kernels.vector.gemm;

import static dev.himada.kernels.vector.loops.VectorClassF32Wide.EXACT;

import dev.himada.api.Activation;
import dev.himada.internal.memory.AccessF32Heap;
import dev.himada.internal.memory.Memory;
import dev.himada.kernels.vector.loops.ScratchArraysF32;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** Finishes a tile while it is in the first-level cache, and stores it. A strip is one vector from each row. */
final class EpilogueF32WideHeap {
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    private static final int LANES = SPECIES.length();
    private static final int COLUMNS = TileKernelF32Wide.COLUMNS;

    private EpilogueF32WideHeap() {}

    /** Adds a multiple of a block to the tile. A row stride of 0 adds the same row to each. */
    static void add(int rows, int cols, Memory spare, float factor, float[] source, long from, long row) {
        int j = 0;
        for (; j + LANES <= cols; j += LANES) {
            addStrip(rows, spare, j, factor, source, from + j, row);
        }
        var tile = ScratchArraysF32.array(spare);
        for (; j < cols; j++) {
            for (int i = 0; i < rows; i++) {
                tile[i * COLUMNS + j] += factor * AccessF32Heap.get(source, from + i * row + j);
            }
        }
    }

    static void store(int rows, int cols, Memory spare, Activation activation, float[] c, long to, long row) {
        var tile = ScratchArraysF32.array(spare);
        if (activation != Activation.NONE) {
            ActivationF32Wide.apply(activation, tile, rows * COLUMNS);
        }
        int j = 0;
        for (; j + LANES <= cols; j += LANES) {
            storeStrip(rows, spare, j, c, to + j, row);
        }
        for (; j < cols; j++) {
            for (int i = 0; i < rows; i++) {
                AccessF32Heap.set(c, to + i * row + j, tile[i * COLUMNS + j]);
            }
        }
    }

    private static void addStrip(int rows, Memory spare, int j, float factor, float[] source, long from, long row) {
        var tile = ScratchArraysF32.array(spare);
        for (int i = 0; i < rows; i++) {
            var at = AccessF32Heap.index(from + i * row);
            FloatVector x = EXACT.cast(FloatVector.fromArray(SPECIES, source, at));
            x.mul(factor)
                    .add(FloatVector.fromArray(SPECIES, tile, i * COLUMNS + j))
                    .intoArray(tile, i * COLUMNS + j);
        }
    }

    private static void storeStrip(int rows, Memory spare, int j, float[] c, long to, long row) {
        var tile = ScratchArraysF32.array(spare);
        for (int i = 0; i < rows; i++) {
            FloatVector x = EXACT.cast(FloatVector.fromArray(SPECIES, tile, i * COLUMNS + j));
            var at = AccessF32Heap.index(to + i * row);
            x.intoArray(c, at);
        }
    }
}
