package dev.himada.kernels.gpu.opencl;

import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.NativeCopies;
import dev.himada.internal.waiting.Threads;
import dev.himada.kernels.gpu.driver.DriverLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/**
 * Keeps the JVM's signal handlers. PoCL and the LLVM inside many OpenCL drivers replace them, after which a null check, a safepoint or a
 * division by zero in any Java thread can end the process. Putting them back afterwards would leave a gap. So on Linux a driver starts
 * and compiles on a thread whose seccomp filter makes {@code sigaction} do nothing. The threads that the driver starts inherit that
 * filter, and no other thread has it.
 */
final class SignalGuard {
    private static final Map<String, Integer> RT_SIGACTION = Map.of("amd64", 13, "aarch64", 134, "riscv64", 134);

    private static final int PR_SET_SECCOMP = 22;
    private static final int PR_SET_NO_NEW_PRIVS = 38;
    private static final long SECCOMP_MODE_FILTER = 2;

    /** A linker that a driver runs inherits the filter too, and may need this signal. The JVM has no handler for it. */
    private static final int SIGCHLD = 17;

    /** Higher signals belong to the thread library. */
    private static final int LAST_STANDARD_SIGNAL = 31;

    // The operations of classic BPF, and the offsets and verdicts of seccomp.
    private static final int LOAD = 0x20;
    private static final int IF_EQUAL = 0x15;
    private static final int IF_GREATER = 0x25;
    private static final int RETURN = 0x06;
    private static final int SYSTEM_CALL = 0;
    private static final int SIGNAL = 16;
    private static final int NEW_ACTION = 24;
    private static final int SUCCEED_UNDONE = 0x0005_0000;
    private static final int ALLOW = 0x7FFF_0000;

    private SignalGuard() {}

    /** Runs an action, which cannot replace a signal handler. It must not use the caller's confined memory. */
    static <T> T preserved(Supplier<T> action) {
        if (!System.getProperty("os.name").equals("Linux")) {
            return action.get();
        }
        FutureTask<T> task = new FutureTask<>(() -> {
            filterThisThread();
            return action.get();
        });
        Threads.join(Thread.ofPlatform().name("himada-opencl").daemon().start(task));
        if (task.state() == FutureTask.State.SUCCESS) {
            return task.resultNow();
        } else if (task.exceptionNow() instanceof Error error) {
            throw error;
        }
        throw (RuntimeException) task.exceptionNow();
    }

    private static void filterThisThread() {
        Integer call = RT_SIGACTION.get(System.getProperty("os.arch"));
        if (call == null || !install(filter(call))) {
            throw new DeviceFailure(
                    DeviceFailure.Kind.DEVICE_ERROR,
                    "without seccomp, an OpenCL driver cannot be kept from replacing the JVM's signal handlers");
        }
    }

    /** A call with no new action only reads the handler, and is allowed. That pointer is compared in two halves. */
    private static long[] filter(int sigaction) {
        return new long[] {
            instruction(LOAD, SYSTEM_CALL, 0, 0),
            instruction(IF_EQUAL, sigaction, 0, 8),
            instruction(LOAD, SIGNAL, 0, 0),
            instruction(IF_GREATER, LAST_STANDARD_SIGNAL, 6, 0),
            instruction(IF_EQUAL, SIGCHLD, 5, 0),
            instruction(LOAD, NEW_ACTION, 0, 0),
            instruction(IF_EQUAL, 0, 0, 2),
            instruction(LOAD, NEW_ACTION + Integer.BYTES, 0, 0),
            instruction(IF_EQUAL, 0, 1, 0),
            instruction(RETURN, SUCCEED_UNDONE, 0, 0),
            instruction(RETURN, ALLOW, 0, 0)
        };
    }

    private static long instruction(int operation, long operand, long skipIfTrue, long skipIfFalse) {
        return operation | skipIfTrue << 16 | skipIfFalse << 24 | operand << 32;
    }

    private static boolean install(long[] filter) {
        DriverLibrary c = new DriverLibrary(Linker.nativeLinker().defaultLookup());
        try (Arena arena = Arena.ofConfined()) {
            long instructions =
                    NativeCopies.of(arena, MemorySegment.ofArray(filter)).address();
            MemorySegment program =
                    NativeCopies.of(arena, MemorySegment.ofArray(new long[] {filter.length, instructions}));
            return c.call("prctl", PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0
                    && c.call("prctl", PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program.address(), 0L, 0L) == 0;
        }
    }
}
