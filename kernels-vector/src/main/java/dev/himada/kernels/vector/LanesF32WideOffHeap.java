package dev.himada.kernels.vector;

import dev.himada.spi.Memory;
import java.nio.ByteOrder;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** Vector access in native segments. */
final class LanesF32WideOffHeap {
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();

    private LanesF32WideOffHeap() {}

    static FloatVector load(Memory base, long index) {
        return ExactF32Wide.TYPE.cast(FloatVector.fromMemorySegment(SPECIES, base.segment, index * Float.BYTES, ORDER));
    }

    static void store(Memory base, long index, FloatVector value) {
        value.intoMemorySegment(base.segment, index * Float.BYTES, ORDER);
    }
}
