package dev.himada.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.ObjIntConsumer;
import org.openjdk.jmh.infra.Blackhole;

/** Times contenders in short turns, so that a swing in the machine's speed falls on all of a round alike. */
final class Turns {
    private static final long TURN_NANOS = 10_000_000;

    /** Long enough to hide the clock, and short enough that the loop is called often and compiled whole. */
    private static final double BATCH_NANOS = 50_000;

    /** Longer than the workers of {@link Blas} spin. */
    private static final long REST_MILLIS = 20;

    private static final long LONG_CALL_NANOS = 100_000_000;
    private static final long WARMUP_LIMIT_NANOS = 6_000_000_000L;

    /** A time under this share of a contender's best shows that it is still being compiled. */
    private static final double IMPROVED = 0.8;

    private final Trial trial;
    private final Stage stage;
    private final Blackhole sink;
    private final List<Runner> runners;
    private final Random random = new Random(1);

    private static final class Runner {
        final Lane lane;
        final ObjIntConsumer<Blackhole> loop;
        final List<Double> nanos = new ArrayList<>();
        int batch = 1;
        double best = Double.POSITIVE_INFINITY;

        @SuppressWarnings("unchecked") // A copy of BatchLoop has its interface.
        Runner(Lane lane) {
            this.lane = lane;
            this.loop = Copies.of(BatchLoop.class, ObjIntConsumer.class, lane.call());
        }
    }

    Turns(Trial trial, Stage stage, List<Lane> lanes, Blackhole sink) {
        this.trial = trial;
        this.stage = stage;
        this.sink = sink;
        this.runners = lanes.stream().map(Runner::new).toList();
    }

    List<Laps.Times> run() throws InterruptedException {
        warm();
        long end = System.nanoTime() + (trial.quick() ? 1_200_000_000L : 3_000_000_000L);
        List<Runner> order = new ArrayList<>(runners);
        for (int round = 0; round < (trial.quick() ? 5 : 9) || System.nanoTime() < end; round++) {
            stage.move(random);
            Collections.shuffle(order, random);
            for (Runner runner : order) {
                if (trial.threads() > 1) {
                    Thread.sleep(REST_MILLIS);
                }
                // This wakes the contender's workers and fills the caches, which a long call would not notice.
                if (runner.best < LONG_CALL_NANOS) {
                    runner.loop.accept(sink, 1);
                }
                runner.nanos.add(turn(runner) * runner.lane.scale());
            }
        }
        return runners.stream()
                .map(runner -> new Laps.Times(runner.lane.name(), runner.lane.role(), runner.nanos))
                .toList();
    }

    private void warm() {
        long end = System.nanoTime() + WARMUP_LIMIT_NANOS;
        int settled = 0;
        for (int round = 0; settled < (trial.quick() ? 6 : 10) && (round < 2 || System.nanoTime() < end); round++) {
            settled++;
            stage.move(random);
            for (Runner runner : runners) {
                if (round < 3 || runner.best < LONG_CALL_NANOS) {
                    double nanos = turn(runner);
                    settled = nanos < IMPROVED * runner.best ? 0 : settled;
                    runner.best = Math.min(runner.best, nanos);
                }
            }
        }
    }

    /** Returns the mean time of a call. */
    private double turn(Runner runner) {
        long start = System.nanoTime();
        long calls = 0;
        long elapsed;
        do {
            runner.loop.accept(sink, runner.batch);
            calls += runner.batch;
            elapsed = System.nanoTime() - start;
        } while (elapsed < TURN_NANOS);
        double nanos = (double) elapsed / calls;
        runner.batch = (int) Math.max(1, BATCH_NANOS / nanos);
        return nanos;
    }
}
