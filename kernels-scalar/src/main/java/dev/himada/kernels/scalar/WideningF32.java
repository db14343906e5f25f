// Twins: f64
package dev.himada.kernels.scalar;

import dev.himada.internal.memory.AccessI8OffHeap;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.score.Widening;

/** Converts bytes with one loop for arrays and one for segments, so that neither tests the storage as it goes. */
final class WideningF32 implements Widening {
    @Override
    public void widen(Memory bytes, long offset, Memory out, int n) {
        float[] to = TileScratchF32.array(out);
        if (bytes.array instanceof byte[] from) {
            for (int i = 0; i < n; i++) {
                to[i] = from[(int) offset + i];
            }
        } else {
            for (int i = 0; i < n; i++) {
                to[i] = AccessI8OffHeap.get(bytes, offset + i);
            }
        }
    }
}
