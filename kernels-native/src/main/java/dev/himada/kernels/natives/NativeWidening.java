package dev.himada.kernels.natives;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.internal.memory.Memory;
import dev.himada.ops.score.Widening;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** The call into the C conversion of bytes. */
record NativeWidening(MemorySegment kernel) implements Widening {
    private static final MethodHandle HANDLE =
            Downcalls.link(Memory.class, FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG));

    @Override
    public void widen(Memory bytes, long offset, Memory out, int n) {
        try {
            HANDLE.invokeExact(kernel.address(), bytes.pointer, offset, out.pointer, (long) n);
        } catch (Throwable e) {
            throw Downcalls.rethrow(e);
        }
    }
}
