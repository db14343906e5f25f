// Twins: off-heap, mixed
package dev.himada.kernels.natives;

import static dev.himada.kernels.natives.Downcalls.OPERAND;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.ops.base.KernelOperation;
import dev.himada.ops.reduce.ByteDot;
import dev.himada.ops.search.Search;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** The calls into the C kernels on bytes. */
@SuppressWarnings("serial") // It is a Throwable only to keep the JIT from inlining it.
final class NativeCallsI8Heap {
    private NativeCallsI8Heap() {}

    static Object load(KernelOperation<?> operation, Symbols symbols) {
        MemorySegment kernel = symbols.kernel(Symbols.name(operation));
        return operation == ByteDot.Op.DOT ? new Dot(kernel) : new Find(kernel);
    }

    private static final class Find extends NativeCall implements Search<byte[]> {
        private static final MethodHandle HANDLE =
                Downcalls.link(byte[].class, FunctionDescriptor.of(JAVA_LONG, OPERAND, JAVA_LONG, JAVA_LONG, JAVA_INT));

        Find(MemorySegment kernel) {
            super(kernel);
        }

        @Override
        public long find(byte[] a, long offset, long n, int key) {
            try {
                return (long) HANDLE.invokeExact(kernel, a, offset, n, key);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }

    static final class Dot extends NativeCall implements ByteDot<byte[]> {
        private static final MethodHandle HANDLE = Downcalls.link(
                byte[].class, FunctionDescriptor.of(JAVA_LONG, OPERAND, JAVA_LONG, OPERAND, JAVA_LONG, JAVA_LONG));

        Dot(MemorySegment kernel) {
            super(kernel);
        }

        @Override
        public long dot(byte[] a, long aOffset, byte[] b, long bOffset, long n) {
            try {
                return (long) HANDLE.invokeExact(kernel, a, aOffset, b, bOffset, n);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }
}
