package dev.himada.race;

import dev.himada.api.Storage;
import dev.himada.dispatch.Bucket;
import dev.himada.dispatch.Cancelled;
import dev.himada.dispatch.Candidate;
import dev.himada.dispatch.Estimates;
import dev.himada.dispatch.VariantState;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.SteadyState;
import dev.himada.internal.Traits;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.policy.Timing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Verifies, warms and races the variants of one bucket, on scratch data of its own. */
public final class ScratchRace<K> {
    /** Kernels warm up on operands this small, where even uncompiled Vector API code returns quickly. */
    private static final double WARM_BYTES = 12 << 10;

    /** A larger call is first raced at this size, to learn who is too slow to be run at full size. */
    private static final double SCREENING_FLOPS = 2e7;

    /** Where arrays happen to lie changes a short call's time by a third, so small operands are made several times. */
    private static final double PLACED_BYTES = 256 << 10;

    private static final int PLACEMENTS = 5;

    /** About as long as the threads of a BLAS spin after a call. */
    private static final long SETTLE_NANOS = 100_000_000;

    /** A call of this length gains from threads wherever they have cores of their own. */
    private static final double SHARABLE_NANOS = 100_000;

    private static final double SHORT_FLOPS = 3e5;

    private static final double TOO_SLOW_NANOS = 60e6;

    /** A GPU may be this far behind in the screening race, where its time is nearly all latency, and still win. */
    private static final double DEVICE_ALLOWANCE = 30;

    /** The longest that the fastest variant's call may take in a race. It bounds the wait in {@code close()}. */
    private static final double LONGEST_NANOS = 200e6;

    /** A variant whose predicted time is within this factor of the best on as many threads is always run at full size. */
    private static final double NEAR_BEST = 1.2;

    /**
     * The timings of a race, scaled to the shape that was asked for.
     *
     * @param extrapolated whether the race had to be run on a smaller shape
     * @param loaded whether other work kept its threaded variants from the processors
     */
    public record Result(Map<String, Timing> timings, boolean extrapolated, boolean loaded) {}

    private final Bucket<K> bucket;
    private final Family<K> family;
    private final Storage storage;
    private final Shape shape;
    private final Runnable checkpoint;
    private final LoadProbe load;
    private int attempts;
    private boolean loaded;

    /** Prepares to race at a shape of a bucket. The checkpoint is run often, and may throw {@link Cancelled}. */
    public ScratchRace(Bucket<K> bucket, Shape shape, LoadProbe load, Runnable checkpoint) {
        this.bucket = bucket;
        this.family = bucket.family;
        this.storage = bucket.storage;
        this.shape = shape;
        this.load = load;
        this.checkpoint = checkpoint;
    }

    /** Times the candidates that pass. A lack of memory shrinks the race, and is thrown only if the smallest fails.
     *
     * @param tries how often a race with threads is run while other work disturbs it
     */
    public Result run(List<Candidate<K>> candidates, long scratchBytes, Effort effort, int tries) {
        attempts = tries;
        List<Candidate<K>> ready = prepare(candidates);
        Runtime runtime = Runtime.getRuntime();
        long headroom = runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
        double cap = Math.min(scratchBytes, storage == Storage.OFF_HEAP ? Long.MAX_VALUE : headroom / 2);
        while (true) {
            Shape fitted = shrink(shape, family::bytes, cap);
            try {
                return race(ready, fitted, effort);
            } catch (OutOfMemoryError e) {
                cap = family.bytes(fitted) / 4;
                if (cap < WARM_BYTES) {
                    throw e;
                }
            }
        }
    }

    /** Verifies and warms the candidates, and returns those that are then ready for calls. */
    public List<Candidate<K>> prepare(List<Candidate<K>> candidates) {
        List<Candidate<K>> fresh = new ArrayList<>();
        for (Candidate<K> candidate : candidates) {
            checkpoint.run();
            candidate.check(checkpoint);
            if (candidate.warmed()) {
                candidate.warmedUp(true);
            } else if (candidate.ready() || candidate.state() == VariantState.COMPILING) {
                fresh.add(candidate);
            }
        }
        if (!fresh.isEmpty()) {
            Shape small = family.warmingShape(shrink(shape, family::bytes, WARM_BYTES));
            // A second shape with ragged edges keeps the first call that has them from discarding the compiled code.
            Shape ragged = new Shape(small.m() > 1 ? small.m() + 1 : small.m(), small.k(), small.n() + 21, small.top());
            try (Scratch first = Scratch.forTiming(storage);
                    Scratch second = Scratch.forTiming(storage)) {
                List<BatchTimer<K>> timers = timers(fresh, List.of(family.trial(small, first)), Effort.NORMAL);
                if (family.sizing().fits(ragged) && ragged.work() <= bucket.maxWork()) {
                    timers.addAll(timers(fresh, List.of(family.trial(ragged, second)), Effort.QUICK));
                }
                Set<Candidate<K>> cold = Warmup.settle(timers, checkpoint);
                fresh.forEach(one -> one.warmedUp(!cold.contains(one)));
            }
        }
        return candidates.stream().filter(Candidate::ready).toList();
    }

    private Result race(List<Candidate<K>> candidates, Shape fitted, Effort effort) {
        Shape screening = shrink(fitted, family::flops, SCREENING_FLOPS);
        Map<Candidate<K>, Timing> timings = new LinkedHashMap<>();
        List<Candidate<K>> finalists = candidates;
        Shape raced = fitted;
        if (!screening.equals(fitted)) {
            timings.putAll(timeAt(screening, candidates, Effort.QUICK));
            double fastest =
                    timings.values().stream().mapToDouble(Timing::nanos).min().orElse(0);
            raced = shrink(fitted, smaller -> fastest * smaller.work() / shape.work(), LONGEST_NANOS);
            finalists = finalists(timings, raced.work() / shape.work());
        }
        timings.keySet()
                .removeAll(finalists.stream().filter(Candidate::onDevice).toList());
        timings.putAll(timeAt(raced, finalists, effort));
        Map<String, Timing> byName = new HashMap<>();
        timings.forEach((candidate, timing) -> {
            if (candidate.ready()) {
                byName.put(candidate.name(), timing);
            }
        });
        return new Result(Map.copyOf(byName), !raced.equals(shape), loaded);
    }

    /**
     * Drops those that are slow, far behind and not expected to win. Threads gain only on large shapes, so a variant is
     * compared with those that use as many.
     */
    private List<Candidate<K>> finalists(Map<Candidate<K>, Timing> timings, double share) {
        Map<Integer, Double> leaders = new HashMap<>();
        timings.forEach((candidate, timing) -> leaders.merge(candidate.traits().threads(), timing.nanos(), Math::min));
        double fastest = leaders.values().stream().min(Double::compare).orElse(0.0);
        Estimates estimates = new Estimates(bucket, shape, Map.of());
        Map<Integer, Double> predicted = new HashMap<>();
        timings.keySet().forEach(one -> predicted.merge(one.traits().threads(), estimates.predicted(one), Math::min));
        List<Candidate<K>> finalists = new ArrayList<>();
        timings.forEach((candidate, timing) -> {
            double leader = leaders.getOrDefault(candidate.traits().threads(), 0.0);
            boolean nearBest = estimates.predicted(candidate)
                    < NEAR_BEST * predicted.getOrDefault(candidate.traits().threads(), 0.0);
            if (nearBest
                    || timing.nanos() * share < TOO_SLOW_NANOS
                    || timing.nanos() < (candidate.onDevice() ? DEVICE_ALLOWANCE * fastest : 1.5 * leader)) {
                finalists.add(candidate);
            }
        });
        return finalists;
    }

    private Map<Candidate<K>, Timing> timeAt(Shape size, List<Candidate<K>> candidates, Effort effort) {
        int placements = storage == Storage.HEAP && family.bytes(size) * PLACEMENTS <= PLACED_BYTES ? PLACEMENTS : 1;
        List<Scratch> scratches = Stream.generate(() -> Scratch.forTiming(storage))
                .limit(placements)
                .toList();
        try {
            List<Trial<K>> trials = scratches.stream()
                    .map(scratch -> family.trial(size, scratch))
                    .toList();
            // Another library's threads would slow whoever ran next, so its variants race afterwards, by themselves.
            Map<Boolean, List<Candidate<K>>> foreign =
                    candidates.stream().collect(Collectors.partitioningBy(ScratchRace::foreign));
            Map<Candidate<K>, Timing> timings = new LinkedHashMap<>();
            for (List<Candidate<K>> group : foreign.values()) {
                timings.putAll(
                        family.flops(size) < SHORT_FLOPS
                                ? time(group, size, trials, effort)
                                : SteadyState.except(() -> time(group, size, trials, effort)));
            }
            timings.replaceAll(
                    (candidate, timing) -> size.equals(shape) ? timing : timing.scaled(shape.work() / size.work()));
            return timings;
        } finally {
            scratches.forEach(Scratch::close);
        }
    }

    private Map<Candidate<K>, Timing> time(
            List<Candidate<K>> candidates, Shape size, List<Trial<K>> trials, Effort effort) {
        List<BatchTimer<K>> timers = timers(candidates, trials, effort);
        for (BatchTimer<K> timer : timers) {
            checkpoint.run();
            timer.check();
        }
        timers.removeIf(BatchTimer::failed);
        // A new shape can take branches that the compiled code left out, which sends it back to the interpreter.
        Set<Candidate<K>> cold = Warmup.settle(
                timers.stream().filter(timer -> deoptimised(timer, size)).toList(), checkpoint);
        cold.forEach(candidate -> candidate.warmedUp(false));
        timers.removeIf(BatchTimer::failed);
        boolean threaded =
                timers.stream().anyMatch(timer -> timer.candidate.threaded() && timer.candidate.predictable());
        Map<Candidate<K>, Timing> timings;
        boolean disturbed;
        int tries = 0;
        do {
            BooleanSupplier wasLoaded = threaded ? load.watch() : () -> false;
            timings = InterleavedRounds.run(timers, effort, checkpoint);
            disturbed = wasLoaded.getAsBoolean() || threadsShared(timings);
        } while (disturbed && ++tries < attempts);
        if (threaded) {
            loaded = disturbed;
        }
        if (candidates.stream().anyMatch(one -> foreign(one) && one.threaded())) {
            LockSupport.parkNanos(SETTLE_NANOS);
        }
        return timings;
    }

    /**
     * Returns whether threads gained nothing on a call so long that they must. The scheduler may have left them on one
     * core, or a hypervisor taken the others away, and neither shows as load.
     */
    private boolean threadsShared(Map<Candidate<K>, Timing> timings) {
        double alone = Double.POSITIVE_INFINITY;
        double together = Double.POSITIVE_INFINITY;
        for (Map.Entry<Candidate<K>, Timing> one : timings.entrySet()) {
            if (one.getKey().predictable() && one.getKey().threaded()) {
                together = Math.min(together, one.getValue().nanos());
            } else if (one.getKey().predictable()) {
                alone = Math.min(alone, one.getValue().nanos());
            }
        }
        return alone >= SHARABLE_NANOS && Double.isFinite(together) && together >= alone;
    }

    private static boolean foreign(Candidate<?> candidate) {
        return candidate.traits().code() == Traits.Code.FOREIGN;
    }

    /**
     * Returns whether a kernel has begun to allocate, which shows that the JIT has discarded its code. Long native
     * calls are left out: an interpreted downcall adds little to them, and warming them at full size would take too
     * long.
     */
    private boolean deoptimised(BatchTimer<K> timer, Shape size) {
        Candidate<K> candidate = timer.candidate;
        boolean matters = candidate.needsCompiling()
                || (Warmup.stopsAllocating(candidate)
                        && candidate.traits().threads() == 1
                        && family.flops(size) < SHORT_FLOPS);
        return matters && timer.calibrate() > 0 && timer.allocated();
    }

    private List<BatchTimer<K>> timers(List<Candidate<K>> candidates, List<Trial<K>> trials, Effort effort) {
        List<BatchTimer<K>> timers = new ArrayList<>();
        for (Candidate<K> candidate : candidates) {
            timers.add(new BatchTimer<>(candidate, trials, effort.sampleNanos));
        }
        return timers;
    }

    private static Shape shrink(Shape from, ToDoubleFunction<Shape> cost, double limit) {
        Shape size = from;
        while (cost.applyAsDouble(size) > limit && !size.halved().equals(size)) {
            size = size.halved();
        }
        return size;
    }
}
