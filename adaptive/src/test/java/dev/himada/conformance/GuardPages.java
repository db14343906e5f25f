package dev.himada.conformance;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.invoke.MethodHandle;
import org.junit.jupiter.api.condition.OS;

/**
 * Puts each operand against a page that cannot be read or written. A kernel that touches it kills the JVM, whose error
 * report names the function. Linux and macOS only.
 */
final class GuardPages implements SegmentAllocator, AutoCloseable {
    enum Side {
        BEFORE,
        BEHIND
    }

    /** A multiple of every page size in use. */
    private static final long GUARD = 64 * 1024;

    private static final long ROOM = 4 << 20;

    /** More than any call has operands, so that taking the slots in turn never hands one out twice. */
    private static final int SLOTS = 8;

    private static final long SIZE = GUARD + SLOTS * (ROOM + GUARD);

    private static final int PROT_NONE = 0;
    private static final int PROT_READ_WRITE = 3;
    private static final int MAP_PRIVATE_ANONYMOUS = 2 | (OS.MAC.isCurrentOs() ? 0x1000 : 0x20);

    private static final MethodHandle MMAP =
            bind("mmap", ADDRESS, ADDRESS, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG);
    private static final MethodHandle MPROTECT = bind("mprotect", JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT);
    private static final MethodHandle MUNMAP = bind("munmap", JAVA_INT, ADDRESS, JAVA_LONG);

    private final Side side;
    private final MemorySegment region;
    private int next;

    GuardPages(Side side) {
        this.side = side;
        MemorySegment start =
                (MemorySegment) call(MMAP, MemorySegment.NULL, SIZE, PROT_NONE, MAP_PRIVATE_ANONYMOUS, -1, 0L);
        assertThat(start.address()).as("result of mmap").isNotEqualTo(-1);
        // With the global scope, it would count as a mapped file.
        this.region = start.reinterpret(SIZE, Arena.ofAuto(), null);
        for (int i = 0; i < SLOTS; i++) {
            assertThat(call(MPROTECT, slot(i), ROOM, PROT_READ_WRITE))
                    .as("result of mprotect")
                    .isEqualTo(0);
        }
    }

    private MemorySegment slot(int index) {
        return region.asSlice(GUARD + index * (ROOM + GUARD), ROOM);
    }

    @Override
    public MemorySegment allocate(long bytes, long alignment) {
        return slot(next++ % SLOTS).asSlice(side == Side.BEFORE ? 0 : ROOM - bytes, bytes, alignment);
    }

    @Override
    public void close() {
        assertThat(call(MUNMAP, region, SIZE)).as("result of munmap").isEqualTo(0);
    }

    private static MethodHandle bind(String name, MemoryLayout result, MemoryLayout... parameters) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().find(name).orElseThrow(), FunctionDescriptor.of(result, parameters));
    }

    private static Object call(MethodHandle function, Object... arguments) {
        try {
            return function.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
