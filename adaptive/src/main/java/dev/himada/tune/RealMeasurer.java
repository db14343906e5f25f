package dev.himada.tune;

import dev.himada.dispatch.Bucket;
import dev.himada.dispatch.Candidate;
import dev.himada.internal.Shape;
import dev.himada.internal.SteadyState;
import dev.himada.observe.EngineStats;
import dev.himada.race.CpuUsage;
import dev.himada.race.Effort;
import dev.himada.race.JvmCounters;
import dev.himada.race.LoadProbe;
import dev.himada.race.ScratchRace;
import dev.himada.trace.Tracing;
import dev.himada.trace.TuningEvent;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs real kernels, reads real clocks, and puts its races into the engine's totals and the trace. */
final class RealMeasurer implements Measurer {
    private static final long SHORTEST_LOAD_NANOS = 200_000_000;
    private static final double IDLE_SHARE = 0.7;

    private final long started;
    private final long scratchBytes;
    private final LoadProbe probe;
    private final EngineStats stats;
    private @Nullable CpuUsage lastUsage;
    private long ownNanos;
    private long helperNanos;
    private long scratchNanos;

    RealMeasurer(long started, long scratchBytes, LoadProbe probe, EngineStats stats) {
        this.started = started;
        this.scratchBytes = scratchBytes;
        this.probe = probe;
        this.stats = stats;
    }

    @Override
    public void check(Candidate<?> candidate, Runnable checkpoint) {
        if (candidate.nearlyReady()) {
            candidate.check(checkpoint);
        } else {
            accounted(candidate.bucket, false, () -> {
                candidate.check(checkpoint);
                return candidate;
            });
        }
    }

    @Override
    public <K> void prepare(Bucket<K> bucket, List<Candidate<K>> candidates, Runnable checkpoint) {
        accounted(
                bucket, false, () -> new ScratchRace<>(bucket, bucket.shape(), probe, checkpoint).prepare(candidates));
    }

    @Override
    public <K> ScratchRace.Result race(
            Bucket<K> bucket,
            Shape shape,
            List<Candidate<K>> candidates,
            Effort effort,
            int tries,
            Runnable checkpoint) {
        Supplier<ScratchRace.Result> race =
                () -> new ScratchRace<>(bucket, shape, probe, checkpoint).run(candidates, scratchBytes, effort, tries);
        return accounted(bucket, true, Tracing.recording() ? () -> traced(bucket, shape, race) : race);
    }

    private static ScratchRace.Result traced(Bucket<?> bucket, Shape shape, Supplier<ScratchRace.Result> race) {
        TuningEvent event = TuningEvent.begin(bucket.family, bucket.label(), shape, false);
        try {
            ScratchRace.Result result = race.get();
            event.found(result.timings(), result.extrapolated());
            return result;
        } finally {
            event.commit();
        }
    }

    private <T> T accounted(Bucket<?> bucket, boolean race, Supplier<T> work) {
        long start = System.nanoTime();
        long helpers = probe.helperNanos();
        try {
            return SteadyState.during(work);
        } finally {
            long nanos = System.nanoTime() - start;
            helperNanos += Math.max(0, probe.helperNanos() - helpers);
            scratchNanos += nanos;
            stats.tuned(bucket, nanos, race);
        }
    }

    @Override
    public double cores() {
        return probe.cores();
    }

    @Override
    public long ageNanos() {
        return System.nanoTime() - started;
    }

    @Override
    public long spentNanos() {
        ownNanos = JvmCounters.cpuNanos(List.of(Thread.currentThread()));
        return helperNanos + (JvmCounters.timesThreads() ? ownNanos : scratchNanos);
    }

    /** Carries the tuning thread's processor time over as it ends, since the next thread's clock starts at zero. */
    void threadEnds() {
        helperNanos += ownNanos;
        ownNanos = 0;
        lastUsage = null;
    }

    @Override
    public long scratchNanos() {
        return scratchNanos;
    }

    @Override
    public @Nullable Load load() {
        CpuUsage from = lastUsage;
        if (from != null && System.nanoTime() - from.wall() < SHORTEST_LOAD_NANOS) {
            return null;
        }
        CpuUsage to = probe.read();
        lastUsage = to;
        return from == null ? null : new Load(probe.loaded(from, to), probe.idleShare(from, to) >= IDLE_SHARE);
    }

    @Override
    public void skipLoad() {
        lastUsage = probe.read();
    }
}
