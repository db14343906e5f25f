package dev.himada.bench.study;

import dev.himada.bench.peers.TrialContender;
import dev.himada.internal.Median;
import dev.himada.tools.workload.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a trial measured. Contenders are compared within each round, and the median of those ratios is reported. That cancels changes in the machine's speed.
 *
 * @param selected the variant that the engine ran
 * @param times the times of each contender, the engine first
 * @param skipped why a contender was not timed, by its name
 */
public record TrialResults(StudyTrial trial, String selected, List<Times> times, Map<String, String> skipped) {
    /** The time of one call in each round. */
    public record Times(String name, TrialContender.Role role, List<Double> nanos) {
        public double median() {
            return Median.of(nanos);
        }
    }

    Times engine() {
        return times.getFirst();
    }

    public Optional<Times> named(String name) {
        return times.stream().filter(one -> one.name().equals(name)).findFirst();
    }

    /**
     * Returns the fastest contender in a role, judged over all rounds. Taking the best of each round would favour lucky
     * samples.
     */
    public Optional<Times> fastest(TrialContender.Role role) {
        return times.stream().filter(one -> one.role() == role).min(Comparator.comparingDouble(this::ratio));
    }

    public Times rival() {
        return fastest(TrialContender.Role.RIVAL).orElseThrow();
    }

    /** Returns how many times as fast as the fastest rival the engine is. */
    public double ratio() {
        return ratio(rival());
    }

    public double ratio(Times other) {
        return Median.of(ratios(other));
    }

    /** Returns the median deviation of the rounds' ratios, as a fraction of their median. */
    public double spread() {
        return Median.relativeDeviation(ratios(rival()));
    }

    /** Returns how much longer the engine takes than the fastest rival. */
    public double extraNanos() {
        Times rival = rival();
        return Median.of(rounds().mapToDouble(
                        i -> engine().nanos().get(i) - rival.nanos().get(i))
                .toArray());
    }

    /**
     * Returns the engine's speed as a share of the lower of the two ceilings. A ceiling is what the machine can do, so it is the
     * best round of its best loop.
     */
    public OptionalDouble roofline() {
        return Stream.of(TrialContender.Role.BANDWIDTH, TrialContender.Role.ARITHMETIC)
                .flatMapToDouble(role -> times.stream()
                        .filter(one -> one.role() == role)
                        .flatMap(one -> one.nanos().stream())
                        .mapToDouble(nanos -> nanos / engine().median())
                        .min()
                        .stream())
                .max();
    }

    /** Returns the rival that takes longest. */
    public Times slowest() {
        return times.stream()
                .filter(one -> one.role() == TrialContender.Role.RIVAL)
                .max(Comparator.comparingDouble(this::ratio))
                .orElseThrow();
    }

    /** Returns how many times as fast as the fastest rival another way to call the engine is. */
    public double speedOf(Times other) {
        Times rival = rival();
        return Median.of(
                rounds().mapToDouble(i -> rival.nanos().get(i) / other.nanos().get(i))
                        .toArray());
    }

    public String rateUnit() {
        return multiplies() ? "GFLOP/s" : "GB/s";
    }

    public double rate() {
        Workload work = trial.work();
        double elements = switch (work.operation()) {
            case "sum", "argmax" -> trial.volume();
            case "gemv" -> trial.volume() + work.m() + work.n();
            case "add" -> 3 * trial.volume();
            default -> 2 * trial.volume();
        };
        int bytes = work.type().bytes();
        return (multiplies() ? 2 * trial.volume() : elements * bytes) / engine().median();
    }

    private boolean multiplies() {
        return trial.work().shape().size() == 3;
    }

    private IntStream rounds() {
        return IntStream.range(0, engine().nanos().size());
    }

    private List<Double> ratios(Times other) {
        return rounds().mapToObj(i -> other.nanos().get(i) / engine().nanos().get(i))
                .toList();
    }
}
