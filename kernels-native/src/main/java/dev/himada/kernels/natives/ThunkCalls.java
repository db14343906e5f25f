package dev.himada.kernels.natives;

import dev.himada.internal.jdk21.Jdk21;
import dev.himada.internal.jdk21.TrivialCalls;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * Calls a kernel of any signature through one C function, which jumps to a thunk for that signature. All calls on JDK 21 take this
 * route, and so do all calls on memory-mapped files, which {@code guard.c} then watches for faults. The kernel library must be
 * loaded first.
 */
@SuppressWarnings("restricted") // Calling native code is this module's purpose.
final class ThunkCalls {
    private static final int OPERANDS = 4;
    private static final int WORDS = 16;

    /** See {@code thunk.h}. */
    private static final long FAULT = 0x7FF0BADBADBADBADL;

    private static final long ENTRY = address("call");

    /** It takes the entry, the guard's flag, the signature, the kernel, a base and an offset for each operand, and the words. */
    private static final MethodHandle CALL = linkEntry();

    /** The fault handler is installed when the first mapped operand comes, and not in a program that has none. */
    private static final class Guard {
        static final long ON = install();

        private static long install() {
            if (Binary.ask(address("install_guard"), 0) == 0) {
                throw new LinkageError("cannot handle faults in mapped files; set himada.mapped.native=false");
            }
            return 1;
        }
    }

    private ThunkCalls() {}

    private static long address(String name) {
        return Binary.address(SymbolLookup.loaderLookup(), name);
    }

    private static MethodHandle linkEntry() {
        MethodType type = MethodType.methodType(long.class, long.class, long.class, long.class, long.class);
        for (int i = 0; i < OPERANDS; i++) {
            type = type.appendParameterTypes(Object.class, long.class);
        }
        type = type.appendParameterTypes(Collections.nCopies(WORDS, long.class));
        if (Jdk21.RUNNING) {
            return TrivialCalls.link(type);
        }
        MemoryLayout[] layouts = type.dropParameterTypes(0, 1).parameterList().stream()
                .map(parameter -> parameter == long.class ? ValueLayout.JAVA_LONG : ValueLayout.ADDRESS)
                .toArray(MemoryLayout[]::new);
        MethodHandle entry = Linker.nativeLinker()
                .downcallHandle(
                        MemorySegment.ofAddress(ENTRY),
                        FunctionDescriptor.of(ValueLayout.JAVA_LONG, layouts),
                        Jdk21.criticalOption(true));
        return MethodHandles.dropArguments(entry, 0, long.class).asType(type);
    }

    /**
     * Calls a kernel, and returns the bits of its result. Its pointers come first, each an array, a segment or null, and then its
     * numbers, each as a word.
     *
     * @param mapped whether any pointer is into a memory-mapped file
     * @param signature the place of the kernel's signature in {@code signatures.txt}
     */
    static long call(
            boolean mapped,
            long signature,
            long kernel,
            @Nullable Object a,
            @Nullable Object b,
            @Nullable Object c,
            @Nullable Object d,
            long w0,
            long w1,
            long w2,
            long w3,
            long w4,
            long w5,
            long w6,
            long w7,
            long w8,
            long w9,
            long w10,
            long w11,
            long w12,
            long w13,
            long w14,
            long w15)
            throws Throwable {
        long guard = mapped || Linkage.ALWAYS_GUARDED ? Guard.ON : 0;
        MemorySegment.Scope first = null;
        MemorySegment.Scope second = null;
        MemorySegment.Scope third = null;
        MemorySegment.Scope fourth = null;
        try {
            if (Jdk21.RUNNING) {
                first = TrivialCalls.acquire(a);
                second = TrivialCalls.acquire(b);
                third = TrivialCalls.acquire(c);
                fourth = TrivialCalls.acquire(d);
            }
            long result = (long) CALL.invokeExact(
                    ENTRY, guard, signature, kernel, base(a), offset(a), base(b), offset(b), base(c), offset(c),
                    base(d), offset(d), w0, w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12, w13, w14, w15);
            if (guard != 0 && result == FAULT) {
                throw new InternalError(
                        "a fault occurred in a memory-mapped file, which may have been truncated or its disk have failed");
            }
            return result;
        } finally {
            if (Jdk21.RUNNING) {
                TrivialCalls.release(first);
                TrivialCalls.release(second);
                TrivialCalls.release(third);
                TrivialCalls.release(fourth);
            }
        }
    }

    private static @Nullable Object base(@Nullable Object operand) throws Throwable {
        return Jdk21.RUNNING ? TrivialCalls.base(operand) : segment(operand);
    }

    /** After JDK 21, an array comes only beside a mapped operand or when a test has forced this route. */
    private static Object segment(@Nullable Object operand) {
        if (operand instanceof MemorySegment) {
            return operand;
        } else if (operand instanceof float[] floats) {
            return MemorySegment.ofArray(floats);
        } else if (operand instanceof double[] doubles) {
            return MemorySegment.ofArray(doubles);
        }
        return operand instanceof byte[] bytes ? MemorySegment.ofArray(bytes) : MemorySegment.NULL;
    }

    private static long offset(@Nullable Object operand) throws Throwable {
        return Jdk21.RUNNING ? TrivialCalls.offset(operand) : 0;
    }
}
