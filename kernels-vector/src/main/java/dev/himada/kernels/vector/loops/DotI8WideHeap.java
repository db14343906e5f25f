// Twins: 128-bit, off-heap, mixed
package dev.himada.kernels.vector.loops;

import dev.himada.internal.memory.AccessI8Heap;
import dev.himada.ops.reduce.ByteDot;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** The dot product of bytes. A product is at most 2¹⁴, so it fits a short, and the sum of a piece fits an int. */
public final class DotI8WideHeap implements ByteDot<byte[]> {
    private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
    private static final int LANES = INTS.length();
    private static final VectorSpecies<Short> SHORTS =
            VectorShape.forBitSize(LANES * Short.SIZE).withLanes(short.class);

    /** No vector has fewer than 8 bytes, so a load may hold more than a step uses. */
    private static final VectorSpecies<Byte> BYTES = LANES > 8 ? ByteVector.SPECIES_128 : ByteVector.SPECIES_64;

    private static final int LOAD = BYTES.length();

    // See ExactF32Wide.
    private static final Class<? extends ByteVector> BYTE =
            ByteVector.zero(BYTES).getClass();
    private static final Class<? extends ShortVector> SHORT =
            ShortVector.zero(SHORTS).getClass();
    private static final Class<? extends IntVector> INT = IntVector.zero(INTS).getClass();

    @Override
    public long dot(byte[] a, long aOffset, byte[] b, long bOffset, long n) {
        int vectors = Math.max((int) n - (LOAD - LANES), 0) & -LANES;
        int sum = vectors > 0 ? vectors(a, aOffset, b, bOffset, vectors) : 0;
        for (int i = vectors; i < (int) n; i++) {
            sum += AccessI8Heap.get(a, aOffset + i) * AccessI8Heap.get(b, bOffset + i);
        }
        return sum;
    }

    private static int vectors(byte[] a, long aOffset, byte[] b, long bOffset, int n) {
        var aAt = AccessI8Heap.index(aOffset);
        var bAt = AccessI8Heap.index(bOffset);
        IntVector sum = IntVector.zero(INTS);
        for (int i = 0; i < n; i += LANES) {
            ByteVector x = BYTE.cast(ByteVector.fromArray(BYTES, a, aAt + i));
            ByteVector y = BYTE.cast(ByteVector.fromArray(BYTES, b, bAt + i));
            ShortVector product = SHORT.cast(x.convertShape(VectorOperators.B2S, SHORTS, 0))
                    .mul(SHORT.cast(y.convertShape(VectorOperators.B2S, SHORTS, 0)));
            sum = INT.cast(product.convertShape(VectorOperators.S2I, INTS, 0)).add(sum);
        }
        return INT.cast(sum).reduceLanes(VectorOperators.ADD);
    }
}
