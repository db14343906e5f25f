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
 * Calls a kernel of any signature through one of two C functions, which jump to a thunk for that signature. The generated
 * {@link Calls} has the Java side of those entries, and this class has what they share. All calls on JDK 21 take this
 * route, and so do all calls on memory-mapped files, which {@code guard.c} then watches for faults. The kernel library must be
 * loaded first.
 */
@SuppressWarnings("restricted") // Calling native code is this module's purpose.
final class ThunkCalls {
    /** See {@code thunk.h}. */
    private static final long FAULT = 0x7FF0BADBADBADBADL;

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

    /** Returns the address of the entry for so many pointers. */
    static long entry(int pointers) {
        return address("call" + pointers);
    }

    /** Its handle takes that address, the guard's flag, the signature, the kernel, a base and an offset for each pointer, and the words. */
    static MethodHandle link(int pointers, int words) {
        MethodType type = MethodType.methodType(long.class, long.class, long.class, long.class, long.class);
        for (int i = 0; i < pointers; i++) {
            type = type.appendParameterTypes(Object.class, long.class);
        }
        type = type.appendParameterTypes(Collections.nCopies(words, long.class));
        if (Jdk21.RUNNING) {
            return TrivialCalls.link(type);
        }
        MemoryLayout[] layouts = type.dropParameterTypes(0, 1).parameterList().stream()
                .map(parameter -> parameter == long.class ? ValueLayout.JAVA_LONG : ValueLayout.ADDRESS)
                .toArray(MemoryLayout[]::new);
        MethodHandle entry = Linker.nativeLinker()
                .downcallHandle(
                        MemorySegment.ofAddress(entry(pointers)),
                        FunctionDescriptor.of(ValueLayout.JAVA_LONG, layouts),
                        Jdk21.criticalOption(true));
        return MethodHandles.dropArguments(entry, 0, long.class).asType(type);
    }

    static long guard(boolean mapped) {
        return mapped || Linkage.ALWAYS_GUARDED ? Guard.ON : 0;
    }

    static long checked(long guard, long result) {
        if (guard != 0 && result == FAULT) {
            throw new InternalError(
                    "a fault occurred in a memory-mapped file, which may have been truncated or its disk have failed");
        }
        return result;
    }

    /** After JDK 21, the downcall itself keeps each arena open. */
    static MemorySegment.@Nullable Scope acquire(@Nullable Object operand) throws Throwable {
        return Jdk21.RUNNING ? TrivialCalls.acquire(operand) : null;
    }

    static void release(MemorySegment.@Nullable Scope scope) throws Throwable {
        if (Jdk21.RUNNING) {
            TrivialCalls.release(scope);
        }
    }

    static @Nullable Object base(@Nullable Object operand) throws Throwable {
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

    static long offset(@Nullable Object operand) throws Throwable {
        return Jdk21.RUNNING ? TrivialCalls.offset(operand) : 0;
    }
}
