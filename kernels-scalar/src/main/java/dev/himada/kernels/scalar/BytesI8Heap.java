// Twins: off-heap, mixed
package dev.himada.kernels.scalar;

import dev.himada.internal.memory.AccessI8Heap;
import dev.himada.ops.reduce.ByteDot;
import dev.himada.ops.search.Search;

/** The loops on bytes. */
final class BytesI8Heap implements Search<byte[]>, ByteDot<byte[]> {

    @Override
    public long find(byte[] a, long offset, long n, int key) {
        var at = AccessI8Heap.index(offset);
        for (int i = 0; i < (int) n; i++) {
            if (AccessI8Heap.get(a, at + i) == (byte) key) {
                return i;
            }
        }
        return -1;
    }

    @Override
    public long dot(byte[] a, long aOffset, byte[] b, long bOffset, long n) {
        var aAt = AccessI8Heap.index(aOffset);
        var bAt = AccessI8Heap.index(bOffset);
        // A piece of the greatest products sums to 2^29.
        int sum = 0;
        for (int i = 0; i < (int) n; i++) {
            sum += AccessI8Heap.get(a, aAt + i) * AccessI8Heap.get(b, bAt + i);
        }
        return sum;
    }
}
