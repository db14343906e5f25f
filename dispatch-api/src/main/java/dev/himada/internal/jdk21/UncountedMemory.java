package dev.himada.internal.jdk21;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Allocates native memory that does not count against {@code -XX:MaxDirectMemorySize}. On JDK 21, that of every arena does. */
public final class UncountedMemory {
    private static final int CACHE_LINE = 64;
    private static final @Nullable Allocator ALLOCATOR = Jdk21.RUNNING ? allocator() : null;

    private record Allocator(MethodHandle allocate, Consumer<MemorySegment> free) {}

    private UncountedMemory() {}

    /** Returns null if this JVM denies native access, or has no {@code jdk.unsupported}. */
    @SuppressWarnings({"restricted", "unchecked"}) // The proxy takes a segment.
    private static @Nullable Allocator allocator() {
        try {
            MemorySegment unused = MemorySegment.NULL.reinterpret(0);
            Class<?> type = Class.forName("sun.misc.Unsafe");
            Field instance = type.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            MethodHandles.Lookup lookup = MethodHandles.publicLookup();
            return new Allocator(
                    lookup.bind(instance.get(null), "allocateMemory", MethodType.methodType(long.class, long.class)),
                    Jdk21.proxy(
                            Consumer.class,
                            MethodHandles.filterArguments(
                                    lookup.bind(
                                            instance.get(null),
                                            "freeMemory",
                                            MethodType.methodType(void.class, long.class)),
                                    0,
                                    lookup.findVirtual(
                                            MemorySegment.class, "address", MethodType.methodType(long.class)))));
        } catch (ReflectiveOperationException | IllegalCallerException e) {
            return null;
        }
    }

    /** Returns zeroed memory that starts on a cache line, and is freed when the arena is closed. */
    @SuppressWarnings("restricted") // The size is that which was allocated.
    public static MemorySegment allocate(Arena arena, long bytes) {
        if (ALLOCATOR == null) {
            return arena.allocate(bytes, CACHE_LINE);
        }
        long address;
        try {
            address = (long) ALLOCATOR.allocate.invokeExact(Math.addExact(bytes, CACHE_LINE));
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new UndeclaredThrowableException(e);
        }
        return MemorySegment.ofAddress(address)
                .reinterpret(bytes + CACHE_LINE, arena, ALLOCATOR.free)
                .asSlice(-address & (CACHE_LINE - 1), bytes)
                .fill((byte) 0);
    }
}
