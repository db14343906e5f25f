package dev.himada.kernels.gpu.driver;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.internal.UnavailableException;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.NativeCopies;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A driver's library. Its calls cost microseconds anyway, so each takes its signature from its first arguments:
 * Integer, Long, Float, Double or MemorySegment. Handles travel as longs, since every supported platform has 64 bits.
 */
@SuppressWarnings("restricted") // Calling native code is this module's purpose.
public final class DriverLibrary {
    private final SymbolLookup symbols;
    private final Map<String, MethodHandle> functions = new ConcurrentHashMap<>();

    public DriverLibrary(SymbolLookup symbols) {
        this.symbols = symbols;
    }

    /** Loads the first of these files that exists. It is never unloaded, because drivers start threads of their own. */
    public static Optional<DriverLibrary> load(String... files) throws UnavailableException {
        for (String file : files) {
            try {
                return Optional.of(new DriverLibrary(SymbolLookup.libraryLookup(file, Arena.global())));
            } catch (IllegalArgumentException e) {
                // The next name may be this platform's.
            } catch (IllegalCallerException e) {
                throw new UnavailableException("native access is denied", "run with --enable-native-access", e);
            }
        }
        return Optional.empty();
    }

    public boolean has(String function) {
        return symbols.find(function).isPresent();
    }

    /** Calls a function that returns a status. */
    public int call(String function, Object... arguments) {
        return (int) invoke(JAVA_INT, function, arguments);
    }

    /** Calls a function that returns a pointer. */
    public long pointer(String function, Object... arguments) {
        return invoke(JAVA_LONG, function, arguments);
    }

    /** Links a function that returns a status, so that calling it cannot block a virtual thread. */
    public void prepare(String function, Object... arguments) {
        MethodHandle unused = handle(JAVA_INT, function, arguments);
    }

    private MethodHandle handle(ValueLayout result, String function, Object[] arguments) {
        MethodHandle handle = functions.get(function);
        if (handle == null) {
            handle = link(result, function, arguments);
            functions.put(function, handle);
        }
        return handle;
    }

    private long invoke(ValueLayout result, String function, Object[] arguments) {
        MethodHandle handle = handle(result, function, arguments);
        try {
            return (long) handle.invokeExact(arguments);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    private MethodHandle link(ValueLayout result, String function, Object[] arguments) {
        MemorySegment address = symbols.find(function)
                .orElseThrow(() -> new DeviceFailure(
                        DeviceFailure.Kind.DEVICE_ERROR, "the driver is too old: it has no " + function));
        MemoryLayout[] layouts = Stream.of(arguments).map(DriverLibrary::layout).toArray(MemoryLayout[]::new);
        return Linker.nativeLinker()
                .downcallHandle(address, FunctionDescriptor.of(result, layouts))
                .asSpreader(Object[].class, arguments.length)
                .asType(MethodType.methodType(long.class, Object[].class));
    }

    private static ValueLayout layout(Object argument) {
        return switch (argument) {
            case Integer unused -> JAVA_INT;
            case Long unused -> JAVA_LONG;
            case Float unused -> JAVA_FLOAT;
            case Double unused -> JAVA_DOUBLE;
            default -> ADDRESS;
        };
    }

    /** Copies a boxed number to native memory. Kernel arguments and the alpha and beta of cuBLAS are passed by pointer. */
    public static MemorySegment cell(Arena arena, Object number) {
        return NativeCopies.of(
                arena,
                switch (number) {
                    case Integer value -> MemorySegment.ofArray(new int[] {value});
                    case Float value -> MemorySegment.ofArray(new float[] {value});
                    case Double value -> MemorySegment.ofArray(new double[] {value});
                    default -> MemorySegment.ofArray(new long[] {(Long) number});
                });
    }

    /** Returns a number in the box of an element type, which decides how it is passed to the driver. */
    public static Object real(Element element, double value) {
        return switch (element) {
            case F32 -> Float.valueOf((float) value);
            case F64 -> Double.valueOf(value);
            default -> throw new IllegalArgumentException("no GPU kernel computes in " + element.label());
        };
    }

    /** Returns what a function writes to a pointer: a handle, a size, or in the low half an int or a float. */
    public static long result(Consumer<MemorySegment> function) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(JAVA_LONG);
            function.accept(out);
            return out.get(JAVA_LONG, 0);
        }
    }

    /** Returns the string that a function writes to a buffer, which is a byte longer than {@code capacity}. */
    public static String text(int capacity, Consumer<MemorySegment> function) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(capacity + 1L);
            function.accept(out);
            return NativeCopies.string(out).strip();
        }
    }

    public static MemorySegment at(long address, long bytes) {
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }
}
