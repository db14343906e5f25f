package dev.himada.bench;

import dev.himada.tools.workload.ElementType;
import dev.himada.tools.workload.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a trial measured. Contenders are compared round by round, never by their medians.
 *
 * @param selected the variant that the engine ran
 * @param times the engine's, then the others'
 * @param skipped why a contender was not timed, by its name
 */
record Laps(Trial trial, String selected, List<Times> times, Map<String, String> skipped) {
    /** The time of one call in each round. */
    record Times(String name, Lane.Role role, List<Double> nanos) {
        double median() {
            return Laps.median(nanos.stream().mapToDouble(Double::doubleValue));
        }
    }

    Times engine() {
        return times.getFirst();
    }

    Optional<Times> named(String name) {
        return times.stream().filter(one -> one.name().equals(name)).findFirst();
    }

    /** The best is chosen over all rounds, since the best of each round would be the luckiest. */
    Optional<Times> fastest(Lane.Role role) {
        return times.stream().filter(one -> one.role() == role).min(Comparator.comparingDouble(this::ratio));
    }

    Times rival() {
        return fastest(Lane.Role.RIVAL).orElseThrow();
    }

    /** Returns how many times as fast as the fastest rival the engine is. */
    double ratio() {
        return ratio(rival());
    }

    double ratio(Times other) {
        return median(ratios(other));
    }

    /** Returns the median deviation of the rounds' ratios, as a fraction of their median. */
    double spread() {
        double middle = ratio();
        return median(ratios(rival()).map(ratio -> Math.abs(ratio - middle) / middle));
    }

    /** Returns how much longer the engine takes than the fastest rival. */
    double extraNanos() {
        Times rival = rival();
        return median(rounds().mapToDouble(
                        i -> engine().nanos().get(i) - rival.nanos().get(i)));
    }

    /** Returns the engine's speed as a share of the lower of the two ceilings. */
    OptionalDouble roofline() {
        return Stream.of(Lane.Role.BANDWIDTH, Lane.Role.ARITHMETIC)
                .flatMap(role -> fastest(role).stream())
                .mapToDouble(this::ratio)
                .max();
    }

    String rateUnit() {
        return trial.runs("matmul") ? "GFLOP/s" : "GB/s";
    }

    double rate() {
        Workload work = trial.work();
        double elements = switch (work.operation()) {
            case "sum", "argmax" -> trial.volume();
            case "gemv" -> trial.volume() + work.m() + work.n();
            case "add" -> 3 * trial.volume();
            default -> 2 * trial.volume();
        };
        int bytes = work.type() == ElementType.F32 ? Float.BYTES : Double.BYTES;
        return (trial.runs("matmul") ? 2 * trial.volume() : elements * bytes) / engine().median();
    }

    private IntStream rounds() {
        return IntStream.range(0, engine().nanos().size());
    }

    private DoubleStream ratios(Times other) {
        return rounds().mapToDouble(i -> other.nanos().get(i) / engine().nanos().get(i));
    }

    static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
