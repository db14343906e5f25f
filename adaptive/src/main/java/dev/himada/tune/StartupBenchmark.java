package dev.himada.tune;

import dev.himada.api.Storage;
import dev.himada.dispatch.Bucket;
import dev.himada.dispatch.Cancelled;
import dev.himada.dispatch.Candidate;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.ops.Families;
import dev.himada.race.Effort;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Races the core families at a few usual sizes, within {@code himada.startup.budget}. */
final class StartupBenchmark {
    private static final List<Long> LENGTHS = List.of(1024L, 128L, 16_384L);
    private static final List<Long> SIDES = List.of(64L, 16L, 256L);

    private record Step(Family<?> family, Shape shape) {}

    private final TuningContext engine;
    private final RaceCoordinator coordinator;
    private final ProfileCache profile;
    private final Measurer measurer;
    private final Runnable checkpoint;
    private @Nullable Deque<Step> steps;
    private long nanosLeft;

    StartupBenchmark(
            TuningContext engine,
            RaceCoordinator coordinator,
            ProfileCache profile,
            Measurer measurer,
            Runnable checkpoint) {
        this.engine = engine;
        this.coordinator = coordinator;
        this.profile = profile;
        this.measurer = measurer;
        this.checkpoint = checkpoint;
        this.nanosLeft =
                engine.settings().frozen ? 0 : engine.settings().startupBudget.toNanos();
    }

    boolean unfinished() {
        return nanosLeft > 0;
    }

    /**
     * Races the next bucket that has no measurement.
     *
     * @param awaited whether the user is waiting for the benchmark, which then warms Vector API code that could win too
     */
    void step(boolean awaited) {
        long deadline = measurer.ageNanos() + nanosLeft;
        if (steps == null) {
            steps = plan();
        }
        Step step = steps.poll();
        try {
            if (step != null) {
                race(step.family, step.shape, awaited, () -> {
                    checkpoint.run();
                    if (measurer.ageNanos() > deadline) {
                        throw new Cancelled();
                    }
                });
            }
        } catch (Cancelled e) {
            checkpoint.run();
        } finally {
            nanosLeft = step == null ? 0 : deadline - measurer.ageNanos();
        }
    }

    private <K> void race(Family<K> family, Shape usual, boolean awaited, Runnable limit) {
        Bucket<K> bucket = engine.router().bucket(family, Storage.HEAP, usual);
        if (bucket.measurement() != null || bucket.state() == Bucket.State.RACING) {
            return;
        }
        if (awaited || engine.backends().substitutePending()) {
            engine.backends().openCpu();
            profile.refresh();
        }
        Shape shape = bucket.used() ? bucket.recentShape() : usual;
        bucket.candidates();
        List<Candidate<K>> candidates = new RaceCandidates(engine.router())
                .likely(bucket, shape, awaited ? Double.POSITIVE_INFINITY : 0, false);
        RaceCoordinator.Outcome outcome =
                coordinator.raceOnScratch(bucket, shape, candidates, Effort.QUICK, false, limit);
        if (outcome != null) {
            coordinator.decide(bucket, outcome, RaceCoordinator.SwitchRule.CLEAR_MARGIN, "start-up");
        }
    }

    private static Deque<Step> plan() {
        Deque<Step> steps = new ArrayDeque<>();
        for (Family<?> family : Families.core()) {
            for (long size : family.sizing().dimensions() >= 3 ? SIDES : LENGTHS) {
                steps.add(new Step(family, family.sizing().shape(size)));
            }
        }
        return steps;
    }
}
