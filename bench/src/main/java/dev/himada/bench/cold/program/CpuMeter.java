package dev.himada.bench.cold.program;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * Reads the CPU time of the library's threads. It asks the JVM's thread bean directly, which does not start the
 * platform MBean server.
 */
final class CpuMeter {
    private static final long POLL_NANOS = 20_000_000;

    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final ThreadGroup group = Thread.currentThread().getThreadGroup();
    private final Map<Thread, Long> cpuNanos = new HashMap<>();

    /**
     * The times so far, in nanoseconds. The JIT's is elapsed time rather than CPU time, because the JVM reports nothing
     * else for it.
     */
    record Reading(long wall, long background, long workers, long jit, long process) {}

    /** Starts polling, because the time of a thread cannot be read once it has ended. */
    void start() {
        Thread.ofPlatform().name("cpu-meter").daemon().start(() -> {
            while (true) {
                poll();
                LockSupport.parkNanos(POLL_NANOS);
            }
        });
    }

    synchronized Reading read() {
        poll();
        long background = 0;
        long workers = 0;
        for (Map.Entry<Thread, Long> entry : cpuNanos.entrySet()) {
            if (entry.getKey().getName().startsWith("himada-worker-")) {
                workers += entry.getValue();
            } else {
                background += entry.getValue();
            }
        }
        return new Reading(
                System.nanoTime(),
                background,
                workers,
                ManagementFactory.getCompilationMXBean().getTotalCompilationTime() * 1_000_000,
                ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos());
    }

    private synchronized void poll() {
        ThreadGroup root = group;
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] live = new Thread[2 * root.activeCount()];
        int count = root.enumerate(live);
        for (int i = 0; i < count; i++) {
            if (live[i].getName().startsWith("himada-")) {
                cpuNanos.merge(live[i], Math.max(0, threads.getThreadCpuTime(live[i].threadId())), Math::max);
            }
        }
    }
}
