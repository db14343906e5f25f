package dev.himada.internal.jdk21;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * Gives HotSpot 21 the critical downcalls of later JDKs, which take arrays in place. The kernel library must be loaded first.
 *
 * <p>JNI can pin an array too, but on 21 a pin holds the GCLocker, and other threads that allocate meanwhile can get an
 * {@code OutOfMemoryError} in a heap that is almost empty. A trivial downcall needs no pin: its thread reaches no safepoint
 * until it returns, so nothing moves. JDK 22 therefore passes an array to such a call as the bare reference. The stubs of 21 pass
 * it just the same, and only a check in Java refuses the type, so this class makes the handle without that check. It relies
 * on the internals of 21's linker, and on no other version.
 */
public final class TrivialCalls {
    private static final String ABI = "jdk.internal.foreign.abi.";
    private static final MethodHandles.Lookup TRUSTED = trustedLookup(MethodHandles.Lookup.class);

    private static final MethodHandle ACQUIRE =
            foreign("MemorySessionImpl", "acquire0", void.class, MemorySegment.Scope.class);

    private static final MethodHandle RELEASE =
            foreign("MemorySessionImpl", "release0", void.class, MemorySegment.Scope.class);

    /** Unlike {@code heapBase}, this allocates nothing. */
    private static final MethodHandle BASE =
            foreign("AbstractMemorySegmentImpl", "unsafeGetBase", Object.class, MemorySegment.class);

    private static final MethodHandle OFFSET =
            foreign("AbstractMemorySegmentImpl", "unsafeGetOffset", long.class, MemorySegment.class);

    /** The bytes before the first element of an array. On 21, they are the same for every type. */
    private static final long ARRAY_HEADER = header();

    /** Where the JDK describes a calling convention, and how many words that passes in registers. */
    private record Convention(String platform, String field, int registers) {}

    private TrivialCalls() {}

    private static MethodHandle foreign(String owner, String name, Class<?> result, Class<?> receiver) {
        try {
            return TRUSTED.findVirtual(
                            Class.forName("jdk.internal.foreign." + owner), name, MethodType.methodType(result))
                    .asType(MethodType.methodType(result, receiver));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JDK 21 has no " + owner + "." + name, e);
        }
    }

    private static long header() {
        try {
            return offset(MemorySegment.ofArray(new double[1]));
        } catch (Throwable e) {
            throw new LinkageError("this JDK 21 does not say where an array's elements start", e);
        }
    }

    /**
     * Returns a handle that calls the C function whose address it takes first. Its result and each parameter is a {@code long}, or
     * else an {@code Object} from {@link #base}, which C gets as a pointer.
     */
    public static MethodHandle link(MethodType type) {
        try {
            Object entryPoint = entryPoint(type.parameterCount());
            Class<?> handle = Class.forName("java.lang.invoke.NativeMethodHandle");
            return (MethodHandle) construct(handle, type, call(handle, "preparedLambdaForm", type), entryPoint);
        } catch (Throwable e) {
            throw new LinkageError("this JDK 21 cannot pass arrays to native code", e);
        }
    }

    /**
     * Has the JVM make the stub of a trivial call that takes this many words. Going through {@code Linker} would cost a new
     * program a fifth of a second. Every convention passes words in its integer registers, and then on the stack.
     */
    private static Object entryPoint(int words) throws Throwable {
        Convention convention = System.getProperty("os.arch").equals("aarch64")
                ? new Convention("aarch64", "C", 8)
                : System.getProperty("os.name").startsWith("Windows")
                        ? new Convention("x64.windows", "CWindows", 4)
                        : new Convention("x64.sysv", "CSysV", 6);
        Object abi = field(Class.forName(ABI + convention.platform + ".CallArranger"), convention.field, null);
        Object[] registers =
                Arrays.copyOf(((Object[][]) field(abi.getClass(), "inputStorage", abi))[0], convention.registers);
        Object[] result = Arrays.copyOf(((Object[][]) field(abi.getClass(), "outputStorage", abi))[0], 1);
        Class<?> architecture = field(abi.getClass(), "arch", abi).getClass();
        Object[] places = Arrays.copyOf(registers, words);
        places[0] = field(abi.getClass(), "targetAddrStorage", abi);
        for (int i = 0; i < words - 1; i++) {
            places[i + 1] = i < registers.length
                    ? registers[i]
                    : call(architecture, "stackStorage", (short) Long.BYTES, (i - registers.length) * Long.BYTES);
        }
        MethodType type = MethodType.methodType(long.class, Collections.<Class<?>>nCopies(words, long.class));
        Class<?> entryPoint = Class.forName(ABI + "NativeEntryPoint");
        // It needs no buffer for the result, captures no errno, and makes no transition to the native state.
        return construct(
                entryPoint, type, call(entryPoint, "makeDowncallStub", type, abi, places, result, false, 0, false));
    }

    private static Object field(Class<?> owner, String name, @Nullable Object instance) throws Throwable {
        return accessible(owner.getDeclaredField(name)).get(instance);
    }

    private static Object construct(Class<?> type, Object... arguments) throws Throwable {
        return accessible(type.getDeclaredConstructors()[0]).newInstance(arguments);
    }

    private static Object call(Class<?> owner, String name, Object... arguments) throws Throwable {
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().equals(name)) {
                return accessible(method).invoke(null, arguments);
            }
        }
        throw new NoSuchMethodException(name);
    }

    private static <T extends AccessibleObject> T accessible(T member) throws Throwable {
        TRUSTED.findSetter(AccessibleObject.class, "override", boolean.class)
                .invokeExact((AccessibleObject) member, true);
        return member;
    }

    /** Keeps an operand's arena open, if it has one, and returns what {@link #release} takes. */
    public static MemorySegment.@Nullable Scope acquire(@Nullable Object operand) throws Throwable {
        if (!isArray(operand) && operand instanceof MemorySegment segment && segment.isNative()) {
            ACQUIRE.invokeExact(segment.scope());
            return segment.scope();
        }
        return null;
    }

    public static void release(MemorySegment.@Nullable Scope scope) throws Throwable {
        if (scope != null) {
            RELEASE.invokeExact(scope);
        }
    }

    /** Takes an array or a segment, and returns the array that holds it, or null if it is in native memory. */
    public static @Nullable Object base(@Nullable Object operand) throws Throwable {
        return !isArray(operand) && operand instanceof MemorySegment segment
                ? (Object) BASE.invokeExact(segment)
                : operand;
    }

    /** Returns the bytes from an operand's {@link #base} to its first element. */
    public static long offset(@Nullable Object operand) throws Throwable {
        return !isArray(operand) && operand instanceof MemorySegment segment
                ? (long) OFFSET.invokeExact(segment)
                : ARRAY_HEADER;
    }

    /** JDK 21 searches a list to find that an array does not implement an interface, so this is asked first. */
    private static boolean isArray(@Nullable Object operand) {
        return operand instanceof float[] || operand instanceof double[] || operand instanceof byte[];
    }

    private static native MethodHandles.Lookup trustedLookup(Class<?> lookups);
}
