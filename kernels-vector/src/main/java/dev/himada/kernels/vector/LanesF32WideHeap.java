package dev.himada.kernels.vector;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** Vector access in arrays. Storage twins get the class of the same name for their own storage. */
final class LanesF32WideHeap {
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;

    private LanesF32WideHeap() {}

    static FloatVector load(float[] base, int index) {
        return ExactF32Wide.TYPE.cast(FloatVector.fromArray(SPECIES, base, index));
    }

    static void store(float[] base, int index, FloatVector value) {
        value.intoArray(base, index);
    }
}
