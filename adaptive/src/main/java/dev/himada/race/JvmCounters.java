package dev.himada.race;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Running totals that the JVM keeps. Each stays at 0 in a runtime that lacks its management modules. */
public final class JvmCounters {
    private static final boolean MANAGED =
            ModuleLayer.boot().findModule("jdk.management").isPresent();

    /** A holder for the management beans, so that they are linked only in a runtime that has their modules. */
    private static final class Beans {
        static final com.sun.management.ThreadMXBean THREADS =
                (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();

        static final @Nullable CompilationMXBean COMPILER = ManagementFactory.getCompilationMXBean();
    }

    private JvmCounters() {}

    /**
     * Returns the bytes that this thread has allocated. Vector API code boxes every vector until the optimising compiler
     * has compiled it, so this tells compiled code from a plateau on the way there, which timings alone cannot.
     */
    static long allocatedBytes() {
        return MANAGED && Beans.THREADS.isThreadAllocatedMemorySupported()
                ? Beans.THREADS.getCurrentThreadAllocatedBytes()
                : 0;
    }

    /** Returns the time that the JIT has spent on finished compilations. */
    public static long compilingNanos() {
        return MANAGED && Beans.COMPILER != null && Beans.COMPILER.isCompilationTimeMonitoringSupported()
                ? Beans.COMPILER.getTotalCompilationTime() * 1_000_000
                : 0;
    }

    /** Returns whether the processor time of threads can be read. */
    public static boolean timesThreads() {
        return MANAGED && Beans.THREADS.isThreadCpuTimeSupported() && Beans.THREADS.isThreadCpuTimeEnabled();
    }

    /** Returns the processor time that these threads have used. */
    public static long cpuNanos(List<Thread> threads) {
        long sum = 0;
        for (Thread thread : threads) {
            sum += timesThreads() ? Math.max(0, Beans.THREADS.getThreadCpuTime(thread.threadId())) : 0;
        }
        return sum;
    }
}
