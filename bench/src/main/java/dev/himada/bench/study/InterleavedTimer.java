package dev.himada.bench.study;

import dev.himada.bench.peers.TrialContender;
import dev.himada.internal.Specializer;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Times contenders in short alternating turns, so that a change in the machine's speed affects all of them alike within
 * a round.
 */
final class InterleavedTimer {
    private static final long TURN_NANOS = 10_000_000;

    /**
     * The time of a batch of calls. It is long enough to hide the cost of reading the clock, and short enough that the
     * JIT compiles the loop as a whole method.
     */
    private static final double BATCH_NANOS = 50_000;

    /**
     * The pause before a multi-threaded turn, which lets the workers of a {@link dev.himada.bench.peers.NativePeer} stop
     * spinning.
     */
    private static final long REST_MILLIS = 20;

    private static final long LONG_CALL_NANOS = 100_000_000;
    private static final long WARMUP_LIMIT_NANOS = 6_000_000_000L;

    /** A time under this share of a contender's best shows that it is still being compiled. */
    private static final double IMPROVED = 0.8;

    private final StudyTrial trial;
    private final Consumer<Random> mover;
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

    InterleavedTimer(StudyTrial trial, Consumer<Random> mover, List<TrialContender> contenders, Blackhole sink) {
        this.trial = trial;
        this.mover = mover;
        this.sink = sink;
        this.timers = contenders.stream().map(Timer::new).toList();
    }

    List<TrialResults.Times> run() throws InterruptedException {
        warmUp();
        long end = System.nanoTime() + (trial.quick() ? 1_200_000_000L : 3_000_000_000L);
        List<Timer> order = new ArrayList<>(timers);
        for (int round = 0; round < (trial.quick() ? 5 : 9) || System.nanoTime() < end; round++) {
            mover.accept(random);
            Collections.shuffle(order, random);
            for (Timer timer : order) {
                if (trial.threads() > 1) {
                    Thread.sleep(REST_MILLIS);
                }
                // An untimed call wakes the contender's workers and fills the caches. A long call does not need it.
                if (timer.best < LONG_CALL_NANOS && !timer.contender.role().ceiling()) {
                    timer.loop.accept(sink, 1);
                }
                timer.nanos.add(turn(timer));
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
            mover.accept(random);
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
        if (timer.contender.role().ceiling()) {
            return timer.contender.call().getAsDouble();
        }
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
