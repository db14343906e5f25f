package dev.himada.kernels.natives;

import dev.himada.internal.jdk21.Jdk21;
import java.lang.foreign.AddressLayout;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.UndeclaredThrowableException;

/** Links the downcalls of {@link Calls}. They are critical, so they skip the change of thread state and take arrays without a copy. */
@SuppressWarnings("restricted") // Calling native code is this module's purpose.
final class Downcalls {
    /**
     * The layout of an operand that is an array. The linker shares a stub, and so a type profile, between equal signatures, and one that
     * has seen native segments keeps the scopes of arrays. A target layout changes nothing else, and gives arrays their own stub.
     */
    static final AddressLayout ARRAY = ValueLayout.ADDRESS.withTargetLayout(ValueLayout.JAVA_BYTE);

    private Downcalls() {}

    /** Returns a handle that takes a kernel's address, and then its arguments. */
    static MethodHandle link(FunctionDescriptor signature) {
        return Linker.nativeLinker().downcallHandle(signature, Jdk21.criticalOption(true));
    }

    /** Passes on what a handle threw, such as the exception for a closed arena. Write {@code throw rethrow(e)}. */
    static RuntimeException rethrow(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException unchecked ? unchecked : new UndeclaredThrowableException(thrown);
    }
}
