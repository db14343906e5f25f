package dev.himada.kernels.natives;

import dev.himada.internal.jdk21.Jdk21;
import java.lang.foreign.AddressLayout;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes the handles through which kernels are called. Each takes the kernel's address first. The call is
 * critical, so it skips the change of thread state and may be given arrays without a copy. JDK 21 and
 * memory-mapped files take {@link ThunkCalls} instead.
 */
@SuppressWarnings("restricted") // Calling native code is this module's purpose.
final class Downcalls {
    /** Marks a parameter that is passed as an operand's base: an array, or a {@link Memory}. */
    static final AddressLayout OPERAND = ValueLayout.ADDRESS.withName("operand");

    private Downcalls() {}

    /** Links a signature whose {@link #OPERAND} parameters have this type of base. */
    static MethodHandle link(Class<?> base, FunctionDescriptor signature) {
        try {
            if (Jdk21.RUNNING) {
                return thunked(base, signature);
            }
            return base.isArray()
                    ? critical(base, signature)
                    : unlessMapped(critical(base, signature), base, signature);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot pass a " + base.getSimpleName() + " to native code", e);
        }
    }

    private static MethodHandle thunked(Class<?> base, FunctionDescriptor signature)
            throws ReflectiveOperationException {
        MethodHandle handle = ThunkCalls.link(signature);
        MethodType type = signature.toMethodType().insertParameterTypes(0, long.class);
        for (int i = 1; i < type.parameterCount(); i++) {
            if (signature.argumentLayouts().get(i - 1).equals(OPERAND)) {
                type = type.changeParameterType(i, base);
                if (!base.isArray()) {
                    handle = MethodHandles.filterArguments(
                            handle, i, toSegment(base).asType(MethodType.methodType(Object.class, base)));
                }
            }
        }
        return handle.asType(type);
    }

    /** Returns a handle that sends a call with a mapped operand through a thunk, which is linked when the first such call comes. */
    private static MethodHandle unlessMapped(MethodHandle direct, Class<?> base, FunctionDescriptor signature)
            throws ReflectiveOperationException {
        MethodType type = direct.type();
        MethodHandle mapped = MethodHandles.lookup()
                .findStatic(
                        ThunkCalls.class,
                        "anyMapped",
                        MethodType.genericMethodType(ThunkCalls.OPERANDS).changeReturnType(boolean.class));
        int[] pointers = new int[ThunkCalls.OPERANDS];
        for (int i = 1, found = 0; i < type.parameterCount(); i++) {
            if (!type.parameterType(i).isPrimitive()) {
                Arrays.fill(pointers, found++, pointers.length, i);
            }
        }
        MethodHandle test =
                MethodHandles.permuteArguments(mapped, type.erase().changeReturnType(boolean.class), pointers);
        MethodHandle thunked = MethodHandles.foldArguments(
                MethodHandles.exactInvoker(type),
                MethodHandles.lookup()
                        .bind(new LazyThunk(base, signature), "get", MethodType.methodType(MethodHandle.class)));
        return MethodHandles.guardWithTest(test.asType(type.changeReturnType(boolean.class)), thunked, direct);
    }

    private static final class LazyThunk {
        private final Class<?> base;
        private final FunctionDescriptor signature;
        private volatile @Nullable MethodHandle handle;

        LazyThunk(Class<?> base, FunctionDescriptor signature) {
            this.base = base;
            this.signature = signature;
        }

        @SuppressWarnings("UnusedMethod") // A handle calls it.
        MethodHandle get() throws ReflectiveOperationException {
            MethodHandle linked = handle;
            if (linked == null) {
                linked = thunked(base, signature);
                handle = linked;
            }
            return linked;
        }
    }

    private static MethodHandle critical(Class<?> base, FunctionDescriptor signature)
            throws ReflectiveOperationException {
        // The linker shares a stub, and so a type profile, between equal signatures, and one that has seen native
        // segments keeps the scopes of arrays. A target layout changes nothing else, and gives arrays their own stub.
        AddressLayout pointer =
                base.isArray() ? ValueLayout.ADDRESS.withTargetLayout(ValueLayout.JAVA_BYTE) : ValueLayout.ADDRESS;
        List<MemoryLayout> declared = signature.argumentLayouts();
        MemoryLayout[] linked = declared.stream()
                .map(layout -> layout.equals(OPERAND) ? pointer : layout)
                .toArray(MemoryLayout[]::new);
        MethodHandle handle = Linker.nativeLinker()
                .downcallHandle(
                        signature
                                .returnLayout()
                                .map(result -> FunctionDescriptor.of(result, linked))
                                .orElseGet(() -> FunctionDescriptor.ofVoid(linked)),
                        Jdk21.criticalOption(true));
        MethodHandle toSegment = toSegment(base);
        return MethodHandles.filterArguments(
                MethodHandles.filterArguments(handle, 0, toSegment(long.class)),
                1,
                declared.stream()
                        .map(layout -> layout.equals(OPERAND) ? toSegment : null)
                        .toArray(MethodHandle[]::new));
    }

    private static MethodHandle toSegment(Class<?> base) throws ReflectiveOperationException {
        return base.isArray() || base == long.class
                ? MethodHandles.lookup()
                        .findStatic(
                                MemorySegment.class,
                                base.isArray() ? "ofArray" : "ofAddress",
                                MethodType.methodType(MemorySegment.class, base))
                : MethodHandles.lookup().findGetter(base, "pointer", MemorySegment.class);
    }

    /** Passes on what a handle threw, such as the exception for a closed arena. Write {@code throw rethrow(e)}. */
    static RuntimeException rethrow(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException unchecked ? unchecked : new UndeclaredThrowableException(thrown);
    }
}
