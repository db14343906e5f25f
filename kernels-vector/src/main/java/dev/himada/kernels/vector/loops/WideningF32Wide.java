// Twins: f64, 128-bit
package dev.himada.kernels.vector.loops;

import static dev.himada.kernels.vector.loops.VectorClassF32Wide.EXACT;

import dev.himada.internal.memory.AccessI8Mixed;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.score.Widening;
import java.nio.ByteOrder;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** Converts bytes. Their storage is not that of the other operands, so every storage kind shares this. */
public final class WideningF32Wide implements Widening {
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    private static final int LANES = SPECIES.length();

    /** No vector has fewer than 8 bytes, so a load may hold more than a step uses. */
    private static final VectorSpecies<Byte> BYTES = LANES > 8 ? ByteVector.SPECIES_128 : ByteVector.SPECIES_64;

    private static final int LOAD = BYTES.length();
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();
    private static final Class<? extends ByteVector> BYTE =
            ByteVector.zero(BYTES).getClass();
    private static final VectorOperators.Conversion<Byte, Float> WIDEN =
            VectorOperators.Conversion.ofCast(byte.class, float.class);

    @Override
    public void widen(Memory bytes, long offset, Memory out, int n) {
        float[] target = ScratchArraysF32.array(out);
        // C2 has no vector of two bytes, and would box.
        int vectors = LANES == 2 ? 0 : Math.max(n - (LOAD - LANES), 0) & -LANES;
        if (vectors > 0) {
            vectors(bytes, offset, target, vectors);
        }
        for (int i = vectors; i < n; i++) {
            target[i] = AccessI8Mixed.get(bytes, offset + i);
        }
    }

    private static void vectors(Memory bytes, long offset, float[] out, int n) {
        for (int i = 0; i < n; i += LANES) {
            ByteVector x = bytes.array instanceof byte[] array
                    ? ByteVector.fromArray(BYTES, array, (int) offset + i)
                    : ByteVector.fromMemorySegment(BYTES, bytes.segment, offset + i, ORDER);
            EXACT.cast(BYTE.cast(x).convertShape(WIDEN, SPECIES, 0)).intoArray(out, i);
        }
    }
}
