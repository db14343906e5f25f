package dev.himada.bench;

import dev.himada.tools.terminal.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A speed that the project holds itself to.
 *
 * @param figure what is judged in a cell, if it was measured
 * @param atLeast whether the limits are floors or caps
 * @param mean the limit on the geometric mean, if there is one
 */
record Target(
        String name,
        Predicate<Trial> covers,
        Function<Laps, Optional<Double>> figure,
        boolean atLeast,
        double worst,
        OptionalDouble mean) {
    static List<Target> of(Study study) {
        Function<Laps, Optional<Double>> speed = laps -> Optional.of(laps.ratio());
        Function<Laps, Optional<Double>> time = laps -> Optional.of(1 / laps.ratio());
        Predicate<Trial> large = t -> t.cube() && t.work().n() >= 511;
        Predicate<Trial> softmax =
                t -> t.work().family().equals("softmax.f32") && t.volume() >= 1024 && t.volume() <= 65_536;
        return switch (study) {
            case PEERS ->
                List.of(
                        new Target(
                                "dot and gemv from 768, speed over the fastest peer",
                                t -> t.runs("dot", "gemv") && t.volume() >= 768,
                                speed,
                                true,
                                0.95,
                                OptionalDouble.of(1.05)),
                        cap(
                                "dot of 16, time over a plain loop",
                                t -> t.runs("dot") && t.work().n() == 16,
                                over("plain").andThen(ratio -> ratio.map(value -> 1 / value)),
                                1.25),
                        floor(
                                "dot of 100, speed over the fastest peer",
                                t -> t.runs("dot") && t.work().n() == 100,
                                speed,
                                0.85),
                        new Target(
                                "matmul to 192 and odd shapes, speed over the fastest peer",
                                t -> t.runs("matmul") && (!t.cube() || t.work().n() <= 192),
                                speed,
                                true,
                                0.95,
                                OptionalDouble.of(1.2)),
                        floor("matmul from 511, speed over OpenBLAS", large, over("openblas"), 0.95),
                        floor("matmul from 511, speed over netlib", large, over("netlib"), 2),
                        floor("softmax, speed over a plain loop", softmax, over("plain"), 14),
                        floor("softmax, speed over the Vector API's EXP", softmax, over("vector-exp"), 1.5),
                        floor(
                                "sum, argmax, clamp and add at 16M, share of bandwidth",
                                t -> t.runs("sum", "argmax", "clamp", "add") && t.volume() >= Trials.BEYOND_CACHE,
                                laps -> laps.fastest(Lane.Role.BANDWIDTH).map(laps::ratio),
                                0.9));
            // No cell counts as under 1, so that luck in one cannot pay for regret in another.
            case REGRET ->
                List.of(new Target(
                        "time over the best variant",
                        _ -> true,
                        laps -> Optional.of(Math.max(1, 1 / laps.ratio())),
                        false,
                        1.1,
                        OptionalDouble.of(1.03)));
            case SAFEPOINTS -> List.of(cap("System.gc() in a call, time over idle", _ -> true, time, 1.5));
            case DISPATCH -> List.of();
        };
    }

    private static Target floor(
            String name, Predicate<Trial> covers, Function<Laps, Optional<Double>> figure, double limit) {
        return new Target(name, covers, figure, true, limit, OptionalDouble.empty());
    }

    private static Target cap(
            String name, Predicate<Trial> covers, Function<Laps, Optional<Double>> figure, double limit) {
        return new Target(name, covers, figure, false, limit, OptionalDouble.empty());
    }

    private static Function<Laps, Optional<Double>> over(String peer) {
        return laps -> laps.named(peer).map(laps::ratio);
    }

    /** Returns a row of the verdicts, which speaks only for the cells that were measured. */
    List<String> verdict(List<Laps> all) {
        String goal = (atLeast ? ">= " : "<= ")
                + Text.figure(worst)
                + (mean.isPresent() ? ", mean " + Text.figure(mean.getAsDouble()) : "");
        List<Laps> cells = all.stream()
                .filter(laps -> covers.test(laps.trial()) && figure.apply(laps).isPresent())
                .sorted(Comparator.comparingDouble(this::value))
                .toList();
        if (cells.isEmpty()) {
            return List.of(name, goal, "0", "-", "-", "not measured");
        }
        Laps poorest = atLeast ? cells.getFirst() : cells.getLast();
        double geometric = Math.exp(cells.stream()
                .mapToDouble(laps -> Math.log(value(laps)))
                .average()
                .orElseThrow());
        boolean met = meets(value(poorest), worst) && mean.stream().allMatch(limit -> meets(geometric, limit));
        return List.of(
                name,
                goal,
                Integer.toString(cells.size()),
                Text.figure(value(poorest)) + " at " + poorest.trial(),
                Text.figure(geometric),
                met ? "met" : "missed");
    }

    private double value(Laps laps) {
        return figure.apply(laps).orElseThrow();
    }

    private boolean meets(double value, double limit) {
        return atLeast ? value >= limit : value <= limit;
    }
}
