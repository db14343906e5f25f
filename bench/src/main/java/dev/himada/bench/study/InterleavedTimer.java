package dev.himada.bench.study;

import dev.himada.bench.peers.BlasPeer;
import dev.himada.bench.peers.TrialContender;
import dev.himada.bench.peers.TrialOperands;
import dev.himada.spi.Specializer;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.ObjIntConsumer;
import org.openjdk.jmh.infra.Blackhole;

/** Times contenders in short turns, so that a swing in the machine's speed falls on all of a round alike. */
final class InterleavedTimer {
    private static final long TURN_NANOS = 10_000_000;

    /** Long enough to hide the clock, and short enough that the loop is called often and compiled whole. */
    private static final double BATCH_NANOS = 50_000;

    /** Longer than the workers of {@link BlasPeer} spin. */
    private static final long REST_MILLIS = 20;

    private static final long LONG_CALL_NANOS = 100_000_000;
    private static final long WARMUP_LIMIT_NANOS = 6_000_000_000L;

    /** A time under this share of a contender's best shows that it is still being compiled. */
    private static final double IMPROVED = 0.8;

    private final StudyTrial trial;
    private final TrialOperands operands;
    private final Blackhole sink;
    private final List<Timer> timers;
    private final Random random = new Random(1);

    private static final class Timer {
        final TrialContender contender;
        final ObjIntConsumer<Blackhole> loop;
        final List<Double> nanos = new ArrayList<>();
        int batch = 1;
        double best = Double.POSITIVE_INFINITY;

        Timer(TrialContender contender) {
            this.contender = contender;
            this.loop = Specializer.newCopy(MethodHandles.lookup(), BatchLoop.class, contender.call());
        }
    }

    InterleavedTimer(StudyTrial trial, TrialOperands operands, List<TrialContender> contenders, Blackhole sink) {
        this.trial = trial;
        this.operands = operands;
        this.sink = sink;
        this.timers = contenders.stream().map(Timer::new).toList();
    }

    List<TrialResults.Times> run() throws InterruptedException {
        warmUp();
        long end = System.nanoTime() + (trial.quick() ? 1_200_000_000L : 3_000_000_000L);
        List<Timer> order = new ArrayList<>(timers);
        for (int round = 0; round < (trial.quick() ? 5 : 9) || System.nanoTime() < end; round++) {
            operands.move(random);
            Collections.shuffle(order, random);
            for (Timer timer : order) {
                if (trial.threads() > 1) {
                    Thread.sleep(REST_MILLIS);
                }
                // This wakes the contender's workers and fills the caches, which a long call would not notice.
                if (timer.best < LONG_CALL_NANOS) {
                    timer.loop.accept(sink, 1);
                }
                timer.nanos.add(turn(timer) * timer.contender.scale());
            }
        }
        return timers.stream()
                .map(timer -> new TrialResults.Times(timer.contender.name(), timer.contender.role(), timer.nanos))
                .toList();
    }

    private void warmUp() {
        long end = System.nanoTime() + WARMUP_LIMIT_NANOS;
        int settled = 0;
        for (int round = 0; settled < (trial.quick() ? 6 : 10) && (round < 2 || System.nanoTime() < end); round++) {
            settled++;
            operands.move(random);
            for (Timer timer : timers) {
                if (round < 3 || timer.best < LONG_CALL_NANOS) {
                    double nanos = turn(timer);
                    settled = nanos < IMPROVED * timer.best ? 0 : settled;
                    timer.best = Math.min(timer.best, nanos);
                }
            }
        }
    }

    /** Returns the mean time of a call. */
    private double turn(Timer timer) {
        long start = System.nanoTime();
        long calls = 0;
        long elapsed;
        do {
            timer.loop.accept(sink, timer.batch);
            calls += timer.batch;
            elapsed = System.nanoTime() - start;
        } while (elapsed < TURN_NANOS);
        double nanos = (double) elapsed / calls;
        timer.batch = (int) Math.max(1, BATCH_NANOS / nanos);
        return nanos;
    }
}
