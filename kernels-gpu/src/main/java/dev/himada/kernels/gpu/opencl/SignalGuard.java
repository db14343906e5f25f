package dev.himada.kernels.gpu.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.kernels.gpu.driver.DriverLibrary;
import dev.himada.spi.parallel.Threads;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Keeps the JVM's signal handlers. PoCL and the LLVM inside many OpenCL drivers replace them, after which a null check,
 * a safepoint or a division by zero in Java code can end the process or give a wrong result.
 */
final class SignalGuard {
    private static final int STANDARD_SIGNALS = 31;

    /** More than any platform's {@code struct sigaction}. */
    private static final long ACTION_BYTES = 256;

    private static final long GUARD_NANOS = 100_000;

    private static final DriverLibrary C =
            new DriverLibrary(Linker.nativeLinker().defaultLookup());

    private SignalGuard() {}

    /** Tells PoCL, before it starts, to leave SIGFPE alone. Its handler skips a division by zero, in any thread. */
    static synchronized void disablePoclSigfpeHandler() {
        if (C.has("setenv")) {
            try (Arena arena = Arena.ofConfined()) {
                C.call("setenv", arena.allocateFrom("POCL_SIGFPE_HANDLER"), arena.allocateFrom("0"), 0);
            }
        }
    }

    /**
     * Runs an action, and restores every signal handler that it changes. Other threads keep receiving signals during
     * the seconds that a compiler takes, so a background thread restores the handlers throughout. LLVM installs its
     * handlers only once, and does not notice their removal.
     */
    static synchronized <T> T preserved(Supplier<T> action) {
        if (!C.has("sigaction")) {
            return action.get();
        }
        try (Arena arena = Arena.ofShared()) {
            List<MemorySegment> before = IntStream.rangeClosed(1, STANDARD_SIGNALS)
                    .mapToObj(signal -> read(signal, arena.allocate(ACTION_BYTES, Long.BYTES)))
                    .toList();
            MemorySegment scratch = arena.allocate(ACTION_BYTES, Long.BYTES);
            AtomicBoolean over = new AtomicBoolean();
            Thread guard = Thread.ofPlatform().name("himada-signals").daemon().start(() -> {
                while (!over.get()) {
                    restore(before, scratch);
                    LockSupport.parkNanos(GUARD_NANOS);
                }
            });
            try {
                return action.get();
            } finally {
                over.set(true);
                Threads.join(guard);
                restore(before, scratch);
            }
        }
    }

    private static void restore(List<MemorySegment> actions, MemorySegment scratch) {
        for (int signal = 1; signal <= STANDARD_SIGNALS; signal++) {
            MemorySegment saved = actions.get(signal - 1);
            // The handler is the first field.
            if (read(signal, scratch).get(JAVA_LONG, 0) != saved.get(JAVA_LONG, 0)) {
                C.call("sigaction", signal, saved, MemorySegment.NULL);
            }
        }
    }

    private static MemorySegment read(int signal, MemorySegment action) {
        C.call("sigaction", signal, MemorySegment.NULL, action);
        return action;
    }
}
