package dev.himada.race;

import dev.himada.policy.Timing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;

/** Times warm kernels in interleaved rounds, so that a change in the machine's speed falls on all alike. */
final class Race<K> {
    private static final int MIN_ROUNDS = 3;

    /** A kernel whose best time is this many times the leader's median has lost, and stops running. */
    private static final double CLEAR_LOSS = 1.3;

    /** Samples this many times a kernel's latest one are from before the JIT last improved it. */
    private static final double STALE = 1.5;

    private final Map<Runner<K>, List<Double>> samples = new LinkedHashMap<>();

    private Race(List<Runner<K>> runners) {
        runners.forEach(runner -> samples.put(runner, new ArrayList<>()));
    }

    /** Returns the timing of each runner that did not fail. */
    static <K> Map<Contender<K>, Timing> run(List<Runner<K>> runners, Effort effort, Runnable checkpoint) {
        return new Race<>(runners).run(effort, checkpoint);
    }

    private Map<Contender<K>, Timing> run(Effort effort, Runnable checkpoint) {
        List<Runner<K>> running = new ArrayList<>(samples.keySet());
        long deadline = System.nanoTime() + effort.budgetNanos;
        for (int round = 1; round <= effort.rounds && !running.isEmpty(); round++) {
            for (Runner<K> runner : running) {
                checkpoint.run();
                runner.enter(round, effort == Effort.QUICK ? Double.POSITIVE_INFINITY : fastestAlone());
                samplesOf(runner).add(runner.calibrate());
            }
            running.removeIf(Runner::failed);
            // Each follows a different one, and so inherits a different state of the caches and the clock.
            Collections.shuffle(running, new Random(round));
            if (round >= MIN_ROUNDS) {
                double leader = running.stream()
                        .mapToDouble(runner -> timing(samplesOf(runner)).nanos())
                        .min()
                        .orElse(0);
                running.removeIf(runner -> Collections.min(samplesOf(runner)) > leader * CLEAR_LOSS);
                if (running.size() == 1 || System.nanoTime() - deadline > 0) {
                    break;
                }
            }
        }
        Pace pace = new Pace(running.stream().map(this::samplesOf).toList());
        Map<Contender<K>, Timing> timings = new LinkedHashMap<>();
        for (Runner<K> runner : samples.keySet()) {
            if (!runner.failed()) {
                // One that stopped early saw only the first rounds, which are slow for threads without being so for it.
                List<Double> own = samplesOf(runner);
                timings.put(runner.contender, timing(running.contains(runner) ? pace.level(own) : own));
            }
        }
        return timings;
    }

    /** Returns the best of the latest times on one thread. */
    private double fastestAlone() {
        return samples.entrySet().stream()
                .filter(one -> one.getKey().contender.traits().threads() == 1
                        && !one.getValue().isEmpty())
                .mapToDouble(one -> one.getValue().getLast())
                .min()
                .orElse(Double.POSITIVE_INFINITY);
    }

    private static Timing timing(List<Double> all) {
        double latest = Math.max(all.getLast(), all.get(Math.max(0, all.size() - 2)));
        return Timing.of(all.stream()
                .mapToDouble(Double::doubleValue)
                .dropWhile(nanos -> nanos > latest * STALE)
                .toArray());
    }

    private List<Double> samplesOf(Runner<K> runner) {
        return Objects.requireNonNull(samples.get(runner));
    }
}
