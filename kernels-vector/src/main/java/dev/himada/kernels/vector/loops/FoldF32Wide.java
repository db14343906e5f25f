// Twins: f64, 128-bit
package dev.himada.kernels.vector.loops;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** The shuffles that add up the lanes of a vector in a fixed order, which {@code reduceLanes} does not have. */
final class FoldF32Wide {
    static final VectorShuffle<Float> BY_8 = swap(8);
    static final VectorShuffle<Float> BY_4 = swap(4);
    static final VectorShuffle<Float> BY_2 = swap(2);

    private FoldF32Wide() {}

    private static VectorShuffle<Float> swap(int distance) {
        VectorSpecies<Float> species = FloatVector.SPECIES_PREFERRED;
        return species.shuffleFromOp(lane -> (lane ^ distance) % species.length());
    }
}
