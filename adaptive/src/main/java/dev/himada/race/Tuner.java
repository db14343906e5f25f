package dev.himada.race;

import dev.himada.api.Storage;
import dev.himada.policy.Timing;
import dev.himada.spi.Family;
import dev.himada.spi.Shape;
import dev.himada.spi.Traits;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.check.Trial;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Verifies, warms and races the variants of one bucket, on scratch data of its own. */
public final class Tuner<K> {
    /** Kernels warm up on operands this small, where even uncompiled Vector API code returns quickly. */
    private static final double WARM_BYTES = 12 << 10;

    /** A larger call is first raced at this size, to learn who is too slow to be run at full size. */
    private static final double QUALIFYING_FLOPS = 2e7;

    /** Where arrays happen to lie changes a short call's time by a third, so small operands are made several times. */
    private static final double PLACED_BYTES = 256 << 10;

    private static final int PLACEMENTS = 5;

    /** About as long as the threads of a BLAS spin after a call. */
    private static final long SETTLE_NANOS = 100_000_000;

    /** A race with threads is run again if the JIT was compiling for this share of it. */
    private static final double DISTURBED = 0.2;

    private static final int ATTEMPTS = 4;

    private static final double SHORT_FLOPS = 3e5;

    private static final double TOO_SLOW_NANOS = 30e6;

    /** A GPU may be this far behind in the qualifying race, where its time is nearly all latency, and still win. */
    private static final double DEVICE_HANDICAP = 30;

    /** The longest that the fastest variant's call may take in a race. It bounds the wait in {@code close()}. */
    private static final double LONGEST_NANOS = 200e6;

    /**
     * The timings of a race, scaled to the bucket's shape.
     *
     * @param extrapolated whether the race had to be run on a smaller shape
     */
    public record Result(Map<String, Timing> timings, boolean extrapolated) {}

    private final Family<K> family;
    private final Storage storage;
    private final Shape shape;
    private final long maxWork;
    private final Runnable checkpoint;

    /** Prepares to tune the bucket of {@code shape}. The checkpoint is run often, and may throw {@link Cancelled}. */
    public Tuner(Family<K> family, Storage storage, Shape shape, Runnable checkpoint) {
        this.family = family;
        this.storage = storage;
        this.shape = shape;
        this.maxWork = family.sizing().limit(family.sizing().bucket(shape));
        this.checkpoint = checkpoint;
    }

    /** Times the contenders that pass. A lack of memory shrinks the race, and is thrown only if the smallest fails. */
    public Result tune(List<Contender<K>> contenders, long scratchBytes, Effort effort) {
        List<Contender<K>> field = prepare(contenders);
        Runtime runtime = Runtime.getRuntime();
        long headroom = runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
        double cap = Math.min(scratchBytes, storage == Storage.OFF_HEAP ? Long.MAX_VALUE : headroom / 2);
        while (true) {
            Shape fitted = shrink(shape, family::bytes, cap);
            try {
                return race(field, fitted, effort);
            } catch (OutOfMemoryError e) {
                cap = family.bytes(fitted) / 4;
                if (cap < WARM_BYTES) {
                    throw e;
                }
            }
        }
    }

    /** Verifies and warms the contenders, and returns those that are then ready for calls. */
    public List<Contender<K>> prepare(List<Contender<K>> contenders) {
        List<Contender<K>> fresh = contenders.stream()
                .filter(contender -> contender.verify(storage, checkpoint) && !contender.warmed(storage))
                .toList();
        if (!fresh.isEmpty()) {
            Shape small = shrink(shape, family::bytes, WARM_BYTES);
            // A second shape with ragged edges keeps the first call that has them from discarding the compiled code.
            Shape ragged = new Shape(small.m() > 1 ? small.m() + 1 : small.m(), small.k(), small.n() + 21);
            try (Scratch first = Scratch.forTiming(storage);
                    Scratch second = Scratch.forTiming(storage)) {
                List<Runner<K>> runners = runners(fresh, List.of(family.trial(small, first)), Effort.NORMAL);
                if (ragged.work() <= maxWork) {
                    runners.addAll(runners(fresh, List.of(family.trial(ragged, second)), Effort.QUICK));
                }
                Set<Contender<K>> cold = Warmup.settle(runners, checkpoint);
                fresh.stream().filter(one -> !cold.contains(one)).forEach(one -> one.markWarmed(storage));
            }
        }
        return contenders.stream().filter(contender -> contender.ready(storage)).toList();
    }

    private Result race(List<Contender<K>> field, Shape fitted, Effort effort) {
        Shape qualifying = shrink(fitted, family::flops, QUALIFYING_FLOPS);
        Map<Contender<K>, Timing> timings = new LinkedHashMap<>();
        List<Contender<K>> finalists = field;
        Shape raced = fitted;
        if (!qualifying.equals(fitted)) {
            timings.putAll(timeAt(qualifying, field, Effort.QUICK));
            double fastest =
                    timings.values().stream().mapToDouble(Timing::nanos).min().orElse(0);
            raced = shrink(fitted, smaller -> fastest * smaller.work() / shape.work(), LONGEST_NANOS);
            finalists = finalists(timings, raced.work() / shape.work());
        }
        timings.keySet()
                .removeAll(finalists.stream().filter(Contender::onDevice).toList());
        timings.putAll(timeAt(raced, finalists, effort));
        Map<String, Timing> byName = new HashMap<>();
        timings.forEach((contender, timing) -> {
            if (contender.quarantine() == null) {
                byName.put(contender.name(), timing);
            }
        });
        return new Result(Map.copyOf(byName), !raced.equals(shape));
    }

    /** Drops those that are both slow and far behind. Threads pay only at size, so each count is judged apart. */
    private List<Contender<K>> finalists(Map<Contender<K>, Timing> timings, double share) {
        Map<Integer, Double> leaders = new HashMap<>();
        timings.forEach((contender, timing) -> leaders.merge(contender.traits().threads(), timing.nanos(), Math::min));
        double fastest = leaders.values().stream().min(Double::compare).orElse(0.0);
        List<Contender<K>> finalists = new ArrayList<>();
        timings.forEach((contender, timing) -> {
            double leader = leaders.getOrDefault(contender.traits().threads(), 0.0);
            if (timing.nanos() * share < TOO_SLOW_NANOS
                    || timing.nanos() < (contender.onDevice() ? DEVICE_HANDICAP * fastest : 1.5 * leader)) {
                finalists.add(contender);
            }
        });
        return finalists;
    }

    private Map<Contender<K>, Timing> timeAt(Shape size, List<Contender<K>> field, Effort effort) {
        int placements = storage == Storage.HEAP && family.bytes(size) * PLACEMENTS <= PLACED_BYTES ? PLACEMENTS : 1;
        List<Scratch> scratches = Stream.generate(() -> Scratch.forTiming(storage))
                .limit(placements)
                .toList();
        try {
            List<Trial<K>> trials = scratches.stream()
                    .map(scratch -> family.trial(size, scratch))
                    .toList();
            // Another library's threads would slow whoever ran next, so its variants race afterwards, by themselves.
            Map<Boolean, List<Contender<K>>> foreign =
                    field.stream().collect(Collectors.partitioningBy(Tuner::foreign));
            Map<Contender<K>, Timing> timings = new LinkedHashMap<>();
            foreign.values().forEach(group -> timings.putAll(time(group, size, trials, effort)));
            timings.replaceAll(
                    (contender, timing) -> size.equals(shape) ? timing : timing.scaled(shape.work() / size.work()));
            return timings;
        } finally {
            scratches.forEach(Scratch::close);
        }
    }

    private Map<Contender<K>, Timing> time(List<Contender<K>> field, Shape size, List<Trial<K>> trials, Effort effort) {
        List<Runner<K>> runners = runners(field, trials, effort);
        for (Runner<K> runner : runners) {
            checkpoint.run();
            runner.check();
        }
        runners.removeIf(Runner::failed);
        // A new shape can take branches that the compiled code left out, which sends it back to the interpreter.
        Set<Contender<K>> cold = Warmup.settle(
                runners.stream().filter(runner -> deoptimised(runner, size)).toList(), checkpoint);
        runners.removeIf(runner -> cold.contains(runner.contender));
        boolean threaded =
                runners.stream().anyMatch(runner -> runner.contender.traits().threads() > 1);
        Map<Contender<K>, Timing> timings;
        boolean disturbed;
        int attempts = 0;
        do {
            long compiling = Compiler.nanos();
            long start = System.nanoTime();
            timings = Race.run(runners, effort, checkpoint);
            disturbed = threaded && Compiler.nanos() - compiling > DISTURBED * (System.nanoTime() - start);
        } while (disturbed && ++attempts < ATTEMPTS);
        if (field.stream().anyMatch(one -> foreign(one) && one.traits().threads() > 1)) {
            LockSupport.parkNanos(SETTLE_NANOS);
        }
        return timings;
    }

    private static boolean foreign(Contender<?> contender) {
        return contender.traits().code() == Traits.Code.FOREIGN;
    }

    /** Only a short native call feels the interpreter, and only a short one can be warmed at its own size. */
    private boolean deoptimised(Runner<K> runner, Shape size) {
        Contender<K> contender = runner.contender;
        boolean matters = contender.needsCompiling()
                || (Warmup.stopsAllocating(contender)
                        && contender.traits().threads() == 1
                        && family.flops(size) < SHORT_FLOPS);
        return matters && runner.calibrate() > 0 && runner.allocated();
    }

    private List<Runner<K>> runners(List<Contender<K>> field, List<Trial<K>> trials, Effort effort) {
        List<Runner<K>> runners = new ArrayList<>();
        for (Contender<K> contender : field) {
            runners.add(new Runner<>(contender, contender.kernel(storage, maxWork), trials, effort.sampleNanos));
        }
        return runners;
    }

    private static Shape shrink(Shape from, ToDoubleFunction<Shape> cost, double limit) {
        Shape size = from;
        while (cost.applyAsDouble(size) > limit && !size.halved().equals(size)) {
            size = size.halved();
        }
        return size;
    }
}
