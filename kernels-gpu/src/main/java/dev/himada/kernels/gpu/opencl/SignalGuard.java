package dev.himada.kernels.gpu.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.internal.memory.NativeCopies;
import dev.himada.internal.waiting.Threads;
import dev.himada.kernels.gpu.driver.DriverLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.regex.Pattern;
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

    /** Parts of the file names of OpenCL drivers and their compilers. */
    private static final Pattern DRIVER_LIBRARIES = Pattern.compile(
            "opencl|pocl|llvm|clang|comgr|amdocl|libigc|igdrcl|intelocl|nvidia|mali", Pattern.CASE_INSENSITIVE);

    private static final DriverLibrary C =
            new DriverLibrary(Linker.nativeLinker().defaultLookup());

    private SignalGuard() {}

    /** Tells PoCL, before it starts, to leave SIGFPE alone. Its handler skips a division by zero, in any thread. */
    static synchronized void disablePoclSigfpeHandler() {
        if (C.has("setenv")) {
            try (Arena arena = Arena.ofConfined()) {
                C.call("setenv", NativeCopies.of(arena, "POCL_SIGFPE_HANDLER"), NativeCopies.of(arena, "0"), 0);
            }
        }
    }

    /**
     * Runs an action, and restores every signal handler that a driver replaces. Other threads keep receiving signals during
     * the seconds that a compiler takes, so a background thread restores the handlers throughout. LLVM installs its
     * handlers only once, and does not notice their removal.
     */
    static <T> T preserved(Supplier<T> action) {
        return preserved(DRIVER_LIBRARIES, action);
    }

    static synchronized <T> T preserved(Pattern drivers, Supplier<T> action) {
        if (!C.has("sigaction")) {
            return action.get();
        }
        try (Arena arena = Arena.ofShared()) {
            List<MemorySegment> before = IntStream.rangeClosed(1, STANDARD_SIGNALS)
                    .mapToObj(signal -> read(signal, arena.allocate(ACTION_BYTES, Long.BYTES)))
                    .toList();
            MemorySegment scratch = arena.allocate(ACTION_BYTES, Long.BYTES);
            // Linking dladdr now keeps that delay out of the time for which a driver's handler is in place.
            String unused = libraryOf(0);
            AtomicBoolean over = new AtomicBoolean();
            Thread guard = Thread.ofPlatform().name("himada-signals").daemon().start(() -> {
                while (!over.get()) {
                    restore(before, scratch, drivers);
                    LockSupport.parkNanos(GUARD_NANOS);
                }
            });
            try {
                return action.get();
            } finally {
                over.set(true);
                Threads.join(guard);
                restore(before, scratch, drivers);
            }
        }
    }

    /** Undoes a driver's changes. Anybody else's, such as a profiler's, become the handlers to keep. */
    private static void restore(List<MemorySegment> actions, MemorySegment scratch, Pattern drivers) {
        for (int signal = 1; signal <= STANDARD_SIGNALS; signal++) {
            MemorySegment saved = actions.get(signal - 1);
            // The handler is the first field.
            long handler = read(signal, scratch).get(JAVA_LONG, 0);
            if (handler == saved.get(JAVA_LONG, 0)) {
                continue;
            }
            if (drivers.matcher(libraryOf(handler)).find()) {
                C.call("sigaction", signal, saved, MemorySegment.NULL);
            } else {
                saved.copyFrom(scratch);
            }
        }
    }

    /** Returns the name of the file that holds a function, or nothing if it is in none. */
    private static String libraryOf(long function) {
        try (Arena arena = Arena.ofConfined()) {
            // The path is the first of Dl_info's four pointers.
            MemorySegment info = arena.allocate(MemoryLayout.sequenceLayout(4, JAVA_LONG));
            if (C.call("dladdr", function, info) == 0 || info.get(JAVA_LONG, 0) == 0) {
                return "";
            }
            String path = NativeCopies.string(DriverLibrary.at(info.get(JAVA_LONG, 0), Integer.MAX_VALUE));
            return path.substring(path.lastIndexOf('/') + 1);
        }
    }

    private static MemorySegment read(int signal, MemorySegment action) {
        C.call("sigaction", signal, MemorySegment.NULL, action);
        return action;
    }
}
