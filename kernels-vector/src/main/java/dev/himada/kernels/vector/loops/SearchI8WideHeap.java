// Twins: 128-bit, off-heap, mixed
package dev.himada.kernels.vector.loops;

import dev.himada.internal.memory.AccessI8Heap;
import dev.himada.ops.search.Search;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorSpecies;

/** Finds the first byte with a given value. */
public final class SearchI8WideHeap implements Search<byte[]> {
    private static final VectorSpecies<Byte> SPECIES = ByteVector.SPECIES_PREFERRED;
    private static final int LANES = SPECIES.length();

    /** See {@link VectorClassF32Wide}. */
    private static final Class<? extends ByteVector> EXACT =
            ByteVector.zero(SPECIES).getClass();

    @Override
    public long find(byte[] a, long offset, long n, int key) {
        if (n < LANES) {
            for (int i = 0; i < (int) n; i++) {
                if (AccessI8Heap.get(a, offset + i) == (byte) key) {
                    return i;
                }
            }
            return -1;
        }
        int found = vectors(a, offset, 0, (int) n & -LANES, (byte) key);
        // A byte may be seen twice, so the last load steps back and leaves no tail.
        return found >= 0 ? found : vectors(a, offset, (int) n - LANES, (int) n, (byte) key);
    }

    private static int vectors(byte[] a, long offset, int from, int to, byte key) {
        var at = AccessI8Heap.index(offset);
        for (int i = from; i < to; i += LANES) {
            ByteVector x = EXACT.cast(ByteVector.fromArray(SPECIES, a, at + i));
            int lane = x.eq(key).firstTrue();
            if (lane < LANES) {
                return i + lane;
            }
        }
        return -1;
    }
}
