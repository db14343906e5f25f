package dev.himada.spi.jdk21;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Collections;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Calls a kernel of any signature through one JNI function, which pins the arrays among its operands. Like a critical downcall, it
 * copies nothing, and keeps each segment's arena open until it returns. The kernel library must be loaded first.
 */
public final class PinnedCalls {
    private static final int OPERANDS = 4;
    private static final int WORDS = 16;

    /** JDK 21 has no public way to hold an arena open. These are its own methods for that, which no update will change. */
    private static final MethodHandle ACQUIRE =
            internal("MemorySessionImpl", "acquire0", void.class, MemorySegment.Scope.class);

    private static final MethodHandle RELEASE =
            internal("MemorySessionImpl", "release0", void.class, MemorySegment.Scope.class);

    /** Unlike {@code heapBase}, this allocates nothing. */
    private static final MethodHandle BASE =
            internal("AbstractMemorySegmentImpl", "unsafeGetBase", Object.class, MemorySegment.class);

    private PinnedCalls() {}

    private static MethodHandle internal(String owner, String name, Class<?> result, Class<?> receiver) {
        try {
            return trustedLookup(MethodHandles.Lookup.class)
                    .findVirtual(Class.forName("jdk.internal.foreign." + owner), name, MethodType.methodType(result))
                    .asType(MethodType.methodType(result, receiver));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JDK 21 has no " + owner + "." + name, e);
        }
    }

    /** Returns a handle that takes a kernel's address, and then its arguments. Each pointer is an {@code Object}: an array or a segment. */
    public static MethodHandle link(FunctionDescriptor signature) throws ReflectiveOperationException {
        MethodType type = signature.toMethodType();
        String name = "himada_thunk_" + letter(type.returnType())
                + type.parameterList().stream().map(PinnedCalls::letter).collect(Collectors.joining());
        long thunk = SymbolLookup.loaderLookup()
                .find(name)
                .orElseThrow(() -> new UnsatisfiedLinkError("the kernel library has no " + name))
                .address();

        // The handle is first made to take the thunk, a null and the kernel. Unused operands get that null, and unused
        // words the thunk.
        MethodType erased = MethodType.methodType(long.class, long.class, Object.class, long.class);
        int[] order = new int[2 + OPERANDS + WORDS];
        Arrays.fill(order, 2, 2 + OPERANDS, 1);
        order[1] = 2;
        MethodHandle[] toBits = new MethodHandle[type.parameterCount()];
        for (int i = 0, operand = 2, word = 2 + OPERANDS; i < type.parameterCount(); i++) {
            boolean pointer = type.parameterType(i) == MemorySegment.class;
            order[pointer ? operand++ : word++] = erased.parameterCount();
            erased = erased.appendParameterTypes(pointer ? Object.class : long.class);
            if (type.parameterType(i) == double.class) {
                toBits[i] = conversion("doubleToRawLongBits", long.class, double.class);
            }
        }
        MethodHandle handle = MethodHandles.lookup()
                .findStatic(
                        PinnedCalls.class,
                        "hold",
                        MethodType.methodType(long.class, long.class, long.class)
                                .appendParameterTypes(Collections.nCopies(OPERANDS, Object.class))
                                .appendParameterTypes(Collections.nCopies(WORDS, long.class)));
        handle = MethodHandles.insertArguments(MethodHandles.permuteArguments(handle, erased, order), 0, thunk, null);
        handle = MethodHandles.filterArguments(handle, 1, toBits);
        if (type.returnType() == double.class) {
            handle = MethodHandles.filterReturnValue(handle, conversion("longBitsToDouble", double.class, long.class));
        }
        return MethodHandles.explicitCastArguments(handle, type.erase().insertParameterTypes(0, long.class));
    }

    private static String letter(Class<?> type) {
        return type.isPrimitive() ? type.descriptorString() : "P";
    }

    private static MethodHandle conversion(String name, Class<?> to, Class<?> from)
            throws ReflectiveOperationException {
        return MethodHandles.lookup().findStatic(Double.class, name, MethodType.methodType(to, from));
    }

    @SuppressWarnings("UnusedMethod") // The handles call it.
    private static long hold(
            long thunk,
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
        MemorySegment.Scope first = null;
        MemorySegment.Scope second = null;
        MemorySegment.Scope third = null;
        MemorySegment.Scope fourth = null;
        try {
            first = acquire(a);
            second = acquire(b);
            third = acquire(c);
            fourth = acquire(d);
            return call(
                    thunk,
                    kernel,
                    array(a),
                    address(a),
                    array(b),
                    address(b),
                    array(c),
                    address(c),
                    array(d),
                    address(d),
                    w0,
                    w1,
                    w2,
                    w3,
                    w4,
                    w5,
                    w6,
                    w7,
                    w8,
                    w9,
                    w10,
                    w11,
                    w12,
                    w13,
                    w14,
                    w15);
        } finally {
            release(first);
            release(second);
            release(third);
            release(fourth);
        }
    }

    private static MemorySegment.@Nullable Scope acquire(@Nullable Object operand) throws Throwable {
        if (operand instanceof MemorySegment segment && segment.isNative()) {
            ACQUIRE.invokeExact(segment.scope());
            return segment.scope();
        }
        return null;
    }

    private static void release(MemorySegment.@Nullable Scope scope) throws Throwable {
        if (scope != null) {
            RELEASE.invokeExact(scope);
        }
    }

    private static @Nullable Object array(@Nullable Object operand) throws Throwable {
        return operand instanceof MemorySegment segment ? (Object) BASE.invokeExact(segment) : operand;
    }

    /** A heap segment's address is its offset in its array. */
    private static long address(@Nullable Object operand) {
        return operand instanceof MemorySegment segment ? segment.address() : 0;
    }

    private static native MethodHandles.Lookup trustedLookup(Class<?> lookups);

    private static native long call(
            long thunk,
            long kernel,
            @Nullable Object a,
            long aAddress,
            @Nullable Object b,
            long bAddress,
            @Nullable Object c,
            long cAddress,
            @Nullable Object d,
            long dAddress,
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
            long w15);
}
