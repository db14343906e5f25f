// Twins: f64, 128-bit, off-heap, mixed
package dev.himada.kernels.vector.gemm;

import static dev.himada.kernels.vector.loops.VectorClassF32Wide.EXACT;

import dev.himada.internal.memory.AccessF32Heap;
import dev.himada.internal.memory.Memory;
import dev.himada.kernels.vector.loops.ScratchArraysF32;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** Copies blocks of an operand into a workspace. */
final class PackerF32WideHeap {
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    private static final int LANES = SPECIES.length();

    private PackerF32WideHeap() {}

    /** Copies element (i, j), at {@code from + i·row + j·col}, to {@code to + i·pitch + j}. */
    static void copy(
            int rows, int cols, float[] source, long from, long row, long col, Memory target, int to, int pitch) {
        int vectors = col == 1 ? cols & -LANES : 0;
        for (int j = 0; j < vectors; j += LANES) {
            strip(rows, source, from + j, row, target, to + j, pitch);
        }
        var packed = ScratchArraysF32.array(target);
        for (int j = vectors; j < cols; j++) {
            for (int i = 0; i < rows; i++) {
                packed[to + i * pitch + j] = AccessF32Heap.get(source, from + i * row + j * col);
            }
        }
    }

    /** Copies one vector from each row. */
    private static void strip(int rows, float[] source, long from, long row, Memory target, int to, int pitch) {
        var packed = ScratchArraysF32.array(target);
        for (int i = 0; i < rows; i++) {
            var at = AccessF32Heap.index(from + i * row);
            FloatVector x = EXACT.cast(FloatVector.fromArray(SPECIES, source, at));
            x.intoArray(packed, to + i * pitch);
        }
    }
}
