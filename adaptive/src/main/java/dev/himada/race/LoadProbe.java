package dev.himada.race;

import dev.himada.internal.parallel.Workers;
import java.util.function.BooleanSupplier;

/** Tells whether other work, in this JVM or outside it, is using the processors that an engine's calls would. */
public final class LoadProbe {
    /** A race is disturbed if the JIT was compiling for this share of it, however short it was. */
    private static final double COMPILING_SHARE = 0.2;

    private final Workers workers;
    private final boolean ownWorkers;
    private final int processors = Runtime.getRuntime().availableProcessors();

    /** Takes an engine's pool, and whether its threads are its own. Those of a user's executor look like other work. */
    public LoadProbe(Workers workers, boolean ownWorkers) {
        this.workers = workers;
        this.ownWorkers = ownWorkers;
    }

    public CpuUsage read() {
        return CpuUsage.read(workers);
    }

    /** Returns whether the machine was loaded between two readings. One that cannot be told counts as quiet. */
    public boolean loaded(CpuUsage from, CpuUsage to) {
        return ownWorkers && JvmCounters.timesThreads() && to.loadedSince(from, processors, workers.threads());
    }

    /** Returns the share of the processors that was idle between two readings. */
    public double idleShare(CpuUsage from, CpuUsage to) {
        return to.idleCoresSince(from, processors) / processors;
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
