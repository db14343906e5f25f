package dev.himada.race;

import dev.himada.internal.parallel.Workers;
import java.util.function.BooleanSupplier;

/** Tells whether other work, in this JVM or outside it, is using the processors that an engine's calls would. */
public final class LoadProbe {
    /** A race is disturbed if the JIT was compiling for this share of it, however short it was. */
    private static final double COMPILING_SHARE = 0.2;

    private final Workers workers;
    private final boolean ownWorkers;
    private double cores;

    /** Takes an engine's pool, and whether its threads are its own. Those of a user's executor look like other work. */
    public LoadProbe(Workers workers, boolean ownWorkers) {
        this.workers = workers;
        this.ownWorkers = ownWorkers;
    }

    /** Returns how many cores' worth of time this process may use, which under a quota need not be a whole number. */
    public double cores() {
        if (cores == 0) {
            cores = Math.min(Runtime.getRuntime().availableProcessors(), CpuQuota.cores());
        }
        return cores;
    }

    public CpuUsage read() {
        return CpuUsage.read(workers);
    }

    /** Returns whether the machine was loaded between two readings. One that cannot be told counts as quiet. */
    public boolean loaded(CpuUsage from, CpuUsage to) {
        return ownWorkers && JvmCounters.timesThreads() && to.loadedSince(from, cores(), workers.threads());
    }

    /** Returns the share of the processors that was idle between two readings. */
    public double idleShare(CpuUsage from, CpuUsage to) {
        return to.idleCoresSince(from, cores()) / cores();
    }

    /** Returns a test of whether the machine has been loaded since now. */
    BooleanSupplier watch() {
        CpuUsage start = read();
        long compiled = JvmCounters.compilingNanos();
        return () -> {
            CpuUsage end = read();
            long spareCores = Math.max(1, workers.threads() - 1);
            return loaded(start, end)
                    || JvmCounters.compilingNanos() - compiled
                            > COMPILING_SHARE * spareCores * (end.wall() - start.wall());
        };
    }

    /** Returns the processor time that the pool's threads and the JIT have used. */
    public long helperNanos() {
        return JvmCounters.cpuNanos(workers.started()) + JvmCounters.compilingNanos();
    }
}
