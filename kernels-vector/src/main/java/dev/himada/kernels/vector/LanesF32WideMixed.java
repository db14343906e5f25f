package dev.himada.kernels.vector;

import dev.himada.spi.Memory;
import java.nio.ByteOrder;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** Vector access in an array or a segment. Arrays never take the segment path, whose profile they would pollute. */
final class LanesF32WideMixed {
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();

    private LanesF32WideMixed() {}

    static FloatVector load(Memory base, long index) {
        return ExactF32Wide.TYPE.cast(
                base.array instanceof float[] array
                        ? FloatVector.fromArray(SPECIES, array, (int) index)
                        : FloatVector.fromMemorySegment(SPECIES, base.segment, index * Float.BYTES, ORDER));
    }

    static void store(Memory base, long index, FloatVector value) {
        if (base.array instanceof float[] array) {
            value.intoArray(array, (int) index);
        } else {
            value.intoMemorySegment(base.segment, index * Float.BYTES, ORDER);
        }
    }
}
