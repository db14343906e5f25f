package dev.himada.tools.timing;

import dev.himada.tools.terminal.CommandException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times contenders in short alternating turns, so that a change in the machine's speed affects all of them alike within
 * a round. Warm-up rounds keep the contenders' order, and timed rounds are shuffled.
 */
public final class InterleavedTimer {
    /** A call of this length needs neither a long warm-up nor waking. */
    private static final long LONG_CALL_NANOS = 100_000_000;

    private static final long SETTLING_LIMIT_NANOS = 6_000_000_000L;

    /** A time under this share of a contender's best shows that it is still being compiled. */
    private static final double IMPROVED = 0.8;

    private final List<? extends Turn> turns;
    private final double[] best;
    private final Random random = new Random(1);
    private Duration rest = Duration.ZERO;
    private Consumer<Random> preparation = unused -> {};

    public InterleavedTimer(List<? extends Turn> turns) {
        this.turns = turns;
        best = new double[turns.size()];
        Arrays.fill(best, Double.POSITIVE_INFINITY);
    }

    /** Pauses before each timed turn, so that the workers of the last contender have stopped spinning. */
    public InterleavedTimer resting(Duration time) {
        rest = time;
        return this;
    }

    /** Runs an action before every round, such as one that moves the operands. */
    public InterleavedTimer beforeEachRound(Consumer<Random> action) {
        preparation = action;
        return this;
    }

    /** Runs a fixed number of rounds to warm up. */
    public InterleavedTimer warm(int rounds) {
        for (int round = 0; round < rounds; round++) {
            warmRound(true);
        }
        return this;
    }

    /** Warms up until no contender has become faster for so many rounds, or for about six seconds. */
    public InterleavedTimer settle(int rounds) {
        long end = System.nanoTime() + SETTLING_LIMIT_NANOS;
        for (int round = 0, settled = 0; settled < rounds && (round < 2 || System.nanoTime() < end); round++) {
            settled = warmRound(round < 3) ? 0 : settled + 1;
        }
        return this;
    }

    /** Returns whether a contender has become faster. */
    private boolean warmRound(boolean withLongCalls) {
        preparation.accept(random);
        boolean improved = false;
        for (int i = 0; i < best.length; i++) {
            if (withLongCalls || best[i] < LONG_CALL_NANOS) {
                double nanos = turns.get(i).take();
                improved |= nanos < IMPROVED * best[i];
                best[i] = Math.min(best[i], nanos);
            }
        }
        return improved;
    }

    /** Runs at least so many rounds, for at least so long, and returns the times of each contender. */
    public List<Samples> run(int rounds, Duration least) {
        long end = System.nanoTime() + least.toNanos();
        List<Samples> times = Stream.generate(Samples::new).limit(best.length).toList();
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, best.length).boxed().toList());
        for (int round = 0; round < rounds || System.nanoTime() < end; round++) {
            preparation.accept(random);
            Collections.shuffle(order, random);
            for (int i : order) {
                if (rest.isPositive()) {
                    sleep(rest);
                }
                if (best[i] < LONG_CALL_NANOS) {
                    turns.get(i).wake();
                }
                times.get(i).add(turns.get(i).take());
            }
        }
        return times;
    }

    public static void sleep(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw CommandException.failed("interrupted");
        }
    }
}
