package dev.himada.kernels.natives;

import java.lang.foreign.AddressLayout;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.UndeclaredThrowableException;

/** Makes the handles through which kernels are called. */
@SuppressWarnings("restricted") // Calling native code is this module's purpose.
final class Downcalls {
    private Downcalls() {}

    /**
     * Returns the layout of an operand with this type of base. The linker shares one stub, and so one type profile,
     * between equal signatures. Once a stub has seen native segments, the JIT no longer removes the scope of a wrapped
     * array, and each costs 32 bytes a call. A target layout changes nothing else, and gives arrays their own stub.
     */
    static AddressLayout pointer(Class<?> base) {
        return base.isArray() ? ValueLayout.ADDRESS.withTargetLayout(ValueLayout.JAVA_BYTE) : ValueLayout.ADDRESS;
    }

    /**
     * Returns a handle that takes the kernel's address first. A critical call skips the change of thread state, and may
     * be given arrays without a copy.
     */
    static MethodHandle link(FunctionDescriptor signature) {
        return Linker.nativeLinker().downcallHandle(signature, Linker.Option.critical(true));
    }

    /** Passes on what a handle threw, such as the exception for a closed arena. Write {@code throw rethrow(e)}. */
    static RuntimeException rethrow(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException unchecked ? unchecked : new UndeclaredThrowableException(thrown);
    }
}
