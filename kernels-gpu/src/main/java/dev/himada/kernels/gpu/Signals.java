package dev.himada.kernels.gpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Keeps the JVM's signal handlers. PoCL and the LLVM inside many OpenCL drivers replace them, after which a null check,
 * a safepoint or a division by zero in Java code can end the process or give a wrong result.
 */
final class Signals {
    private static final int STANDARD_SIGNALS = 31;

    /** More than any platform's {@code struct sigaction}. */
    private static final long ACTION_BYTES = 256;

    private static final Binding C = new Binding(Linker.nativeLinker().defaultLookup());

    private Signals() {}

    /** Runs an action, and then puts back every handler that it changed. */
    static synchronized <T> T preserved(Supplier<T> action) {
        if (!C.has("sigaction")) {
            return action.get();
        }
        try (Arena arena = Arena.ofConfined()) {
            List<MemorySegment> before = IntStream.rangeClosed(1, STANDARD_SIGNALS)
                    .mapToObj(signal -> current(signal, arena))
                    .toList();
            try {
                return action.get();
            } finally {
                for (int signal = 1; signal <= STANDARD_SIGNALS; signal++) {
                    // The handler is the first field.
                    MemorySegment saved = before.get(signal - 1);
                    if (current(signal, arena).get(JAVA_LONG, 0) != saved.get(JAVA_LONG, 0)) {
                        C.call("sigaction", signal, saved, MemorySegment.NULL);
                    }
                }
            }
        }
    }

    private static MemorySegment current(int signal, Arena arena) {
        MemorySegment action = arena.allocate(ACTION_BYTES, Long.BYTES);
        C.call("sigaction", signal, MemorySegment.NULL, action);
        return action;
    }
}
