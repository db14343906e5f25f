package dev.himada.race;

import dev.himada.dispatch.Candidate;
import dev.himada.policy.Policy;
import dev.himada.policy.Timing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;

/** Times warm kernels in interleaved rounds, so that a change in the machine's speed falls on all alike. */
final class InterleavedRounds<K> {

    /** A sample that took this many times as long as the kernel's latest is taken to predate a JIT compilation. */
    private static final double STALE = 1.5;

    private final Map<BatchTimer<K>, List<Double>> samples = new LinkedHashMap<>();

    private InterleavedRounds(List<BatchTimer<K>> timers) {
        timers.forEach(timer -> samples.put(timer, new ArrayList<>()));
    }

    /** Returns the timing of each timer that did not fail. */
    static <K> Map<Candidate<K>, Timing> run(List<BatchTimer<K>> timers, Effort effort, Runnable checkpoint) {
        return new InterleavedRounds<>(timers).run(effort, checkpoint);
    }

    private Map<Candidate<K>, Timing> run(Effort effort, Runnable checkpoint) {
        List<BatchTimer<K>> running = new ArrayList<>(samples.keySet());
        long deadline = System.nanoTime() + effort.budgetNanos;
        for (int round = 1; round <= effort.rounds && !running.isEmpty(); round++) {
            for (BatchTimer<K> timer : running) {
                checkpoint.run();
                timer.enter(round, effort == Effort.QUICK ? Double.POSITIVE_INFINITY : fastestAlone());
                samplesOf(timer).add(timer.calibrate());
            }
            running.removeIf(BatchTimer::failed);
            // A kernel inherits the caches and the clock speed of the one before it, so each round has another order.
            Collections.shuffle(running, new Random(round));
            if (round >= Policy.MIN_ROUNDS) {
                double leader = running.stream()
                        .mapToDouble(timer -> timing(samplesOf(timer)).nanos())
                        .min()
                        .orElse(0);
                running.removeIf(timer -> Policy.hasLost(samplesOf(timer), leader));
                if (running.size() == 1 || System.nanoTime() - deadline > 0) {
                    break;
                }
            }
        }
        RoundNormalizer normalizer =
                new RoundNormalizer(running.stream().map(this::samplesOf).toList());
        Map<Candidate<K>, Timing> timings = new LinkedHashMap<>();
        for (BatchTimer<K> timer : samples.keySet()) {
            if (!timer.failed()) {
                // A kernel that dropped out is not normalised: it ran only in the first rounds, which may have been
                // slow only for the threaded finalists.
                List<Double> own = samplesOf(timer);
                timings.put(timer.candidate, timing(running.contains(timer) ? normalizer.normalize(own) : own));
            }
        }
        return timings;
    }

    /** Returns the best of the latest times on one thread. */
    private double fastestAlone() {
        return samples.entrySet().stream()
                .filter(one -> one.getKey().candidate.traits().threads() == 1
                        && !one.getValue().isEmpty())
                .mapToDouble(one -> one.getValue().getLast())
                .min()
                .orElse(Double.POSITIVE_INFINITY);
    }

    private static Timing timing(List<Double> all) {
        double latest = Math.max(all.getLast(), all.get(Math.max(0, all.size() - 2)));
        return Timing.of(all.stream().dropWhile(nanos -> nanos > latest * STALE).toList());
    }

    private List<Double> samplesOf(BatchTimer<K> timer) {
        return Objects.requireNonNull(samples.get(timer));
    }
}
