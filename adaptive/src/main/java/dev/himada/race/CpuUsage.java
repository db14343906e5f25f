package dev.himada.race;

import dev.himada.internal.parallel.Workers;
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Objects;

/**
 * Running totals of processor time at one moment. Two of them tell whether other work had the processors in between.
 *
 * @param machineIdle the idle time of all the machine's cores, or −1 where the operating system does not give it
 * @param process the time of all this JVM's threads
 * @param workers the time of the engine's worker threads
 */
public record CpuUsage(long wall, long machineIdle, long process, long workers) {
    /** The totals move in steps of a hundredth of a second. */
    private static final long STEP_NANOS = 10_000_000;

    /** A machine counts as loaded if less than this share of the cores that a threaded call would use was to be had. */
    private static final double FREE_SHARE = 0.7;

    /** With one thread to a call, it counts as loaded if not even this much of any core was idle. */
    private static final double LEAST_IDLE_CORES = 0.3;

    public static CpuUsage read(Workers pool) {
        return new CpuUsage(
                System.nanoTime(),
                readIdle(),
                ProcessHandle.current()
                        .info()
                        .totalCpuDuration()
                        .orElse(Duration.ZERO)
                        .toNanos(),
                JvmCounters.cpuNanos(pool.started()));
    }

    /** The first line of Linux's {@code /proc/stat} has the idle time and the time waiting for disks, in steps. */
    private static long readIdle() {
        try (BufferedReader in = new BufferedReader(new FileReader("/proc/stat", StandardCharsets.US_ASCII), 256)) {
            String[] fields = Objects.requireNonNullElse(in.readLine(), "").split(" ", -1);
            return fields.length > 6 ? (Long.parseLong(fields[5]) + Long.parseLong(fields[6])) * STEP_NANOS : -1;
        } catch (IOException | NumberFormatException e) {
            return -1;
        }
    }

    /** Returns the mean number of idle cores since an earlier moment. A container may have fewer than its machine. */
    public double idleCoresSince(CpuUsage earlier, double processors) {
        double elapsed = Math.max(1, wall - earlier.wall);
        double own = processors - (process - earlier.process) / elapsed;
        return machineIdle < 0 ? own : Math.min(own, (machineIdle - earlier.machineIdle) / elapsed);
    }

    /**
     * Returns whether other work kept the helpers of a call from the processors since an earlier moment. The caller is
     * taken to have a core of its own. Over a short time the totals are too coarse to say so.
     */
    public boolean loadedSince(CpuUsage earlier, double processors, int threads) {
        double elapsed = Math.max(1, wall - earlier.wall);
        double free = idleCoresSince(earlier, processors) + (workers - earlier.workers + 2 * STEP_NANOS) / elapsed;
        return processors > 1 && free < Math.max(LEAST_IDLE_CORES, FREE_SHARE * (threads - 1));
    }
}
