// Twins: off-heap
package dev.himada.kernels.natives;

import dev.himada.ops.base.KernelOperation;
import dev.himada.ops.reduce.ByteDot;
import dev.himada.ops.search.Search;

/** The calls into the C kernels on bytes. */
final class NativeCallsI8Heap {
    private NativeCallsI8Heap() {}

    static Object load(KernelOperation<?> operation, Symbols symbols) {
        long kernel = symbols.kernel(Symbols.name(operation));
        return operation == ByteDot.Op.DOT ? new Dot(kernel) : new Find(kernel);
    }

    private record Find(long kernel) implements Search<byte[]> {
        @Override
        public long find(byte[] a, long offset, long n, int key) {
            return Calls.FindByte.call(kernel, a, offset, n, key);
        }
    }

    record Dot(long kernel) implements ByteDot<byte[]> {
        @Override
        public long dot(byte[] a, long aOffset, byte[] b, long bOffset, long n) {
            return Calls.ByteDot.call(kernel, a, aOffset, b, bOffset, n);
        }
    }
}
