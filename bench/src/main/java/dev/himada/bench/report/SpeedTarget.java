package dev.himada.bench.report;

import dev.himada.bench.peers.TrialContender;
import dev.himada.bench.study.Study;
import dev.himada.bench.study.StudyTrial;
import dev.himada.bench.study.TrialResults;
import dev.himada.bench.study.TrialSelection;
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
 * @param atLeast whether the limits are lower bounds rather than upper ones
 * @param worst the limit on the worst cell
 * @param mean the limit on the geometric mean, if there is one
 */
record SpeedTarget(
        String name,
        Predicate<StudyTrial> covers,
        Function<TrialResults, Optional<Double>> figure,
        boolean atLeast,
        double worst,
        OptionalDouble mean) {
    static List<SpeedTarget> of(Study study) {
        Function<TrialResults, Optional<Double>> speed = result -> Optional.of(result.ratio());
        Function<TrialResults, Optional<Double>> time = result -> Optional.of(1 / result.ratio());
        Predicate<StudyTrial> large = t -> t.cube() && t.work().n() >= 511;
        Predicate<StudyTrial> small = t -> t.cube() && t.work().n() <= 100;
        Function<TrialResults, Optional<Double>> slowest = result -> Optional.of(result.ratio(result.slowest()));
        Predicate<StudyTrial> softmax =
                t -> t.work().family().equals("softmax.f32") && t.volume() >= 1024 && t.volume() <= 65_536;
        return switch (study) {
            case PEERS ->
                List.of(
                        new SpeedTarget(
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
                        floor(
                                "dot from 384 to 1,536, speed over the fastest peer",
                                t -> t.runs("dot") && t.volume() >= 384 && t.volume() <= 1536,
                                speed,
                                0.95),
                        floor(
                                "bound dot to 1,536, speed over the fastest peer",
                                t -> t.runs("dot") && t.volume() <= 1536,
                                result -> result.named("bound").map(result::speedOf),
                                1),
                        floor(
                                "listed rows, speed over Lucene",
                                t -> t.searches() && t.work().m() == 1,
                                speed,
                                1.2),
                        new SpeedTarget(
                                "top-10 of a batch, speed over Faiss",
                                StudyTrial::searches,
                                over("faiss"),
                                true,
                                1,
                                OptionalDouble.of(1.2)),
                        floor("matmul to 100, speed over OpenBLAS", small, over("openblas"), 1),
                        floor("matmul to 100, speed over MKL", small, over("mkl"), 1),
                        floor(
                                "matmul from 24 to 100, speed over LIBXSMM",
                                small.and(t -> t.work().n() >= 24),
                                over("libxsmm"),
                                0.9),
                        new SpeedTarget(
                                "matmul to 192 and odd shapes, speed over the fastest peer",
                                t -> t.runs("matmul") && (!t.cube() || t.work().n() <= 192),
                                speed,
                                true,
                                0.95,
                                OptionalDouble.of(1.2)),
                        new SpeedTarget(
                                "matmul from 511, gemv and one row, speed over OpenBLAS",
                                large.or(t -> t.runs("gemv")
                                        || (t.runs("matmul") && t.work().m() == 1)),
                                over("openblas"),
                                true,
                                0.95,
                                OptionalDouble.of(1.05)),
                        floor("matmul from 511, speed over netlib", large, over("netlib"), 2),
                        floor("softmax, speed over a plain loop", softmax, over("plain"), 14),
                        floor("softmax, speed over the Vector API's EXP", softmax, over("vector-exp"), 1.5),
                        floor(
                                "sum, argmax, clamp and add at 16M, share of bandwidth",
                                t -> t.runs("sum", "argmax", "clamp", "add")
                                        && t.volume() >= TrialSelection.BEYOND_CACHE,
                                result -> result.fastest(TrialContender.Role.BANDWIDTH)
                                        .map(result::ratio),
                                0.9),
                        new SpeedTarget(
                                "all cells from 100 elements, speed over the fastest peer",
                                t -> t.volume() >= 100,
                                speed,
                                true,
                                0,
                                OptionalDouble.of(1.25)),
                        cap(
                                "share of the roofline",
                                unused -> true,
                                result -> result.roofline().stream().boxed().findAny(),
                                1.05));
            // A ratio under 1 counts as 1, so that a lucky cell cannot hide a bad choice in another.
            case REGRET ->
                List.of(new SpeedTarget(
                        "time over the best variant",
                        unused -> true,
                        result -> Optional.of(Math.max(1, 1 / result.ratio())),
                        false,
                        1.1,
                        OptionalDouble.of(1.03)));
            case SAFEPOINTS -> List.of(cap("System.gc() in a call, time over idle", unused -> true, time, 1.5));
            case DISPATCH -> List.of();
            case DATA ->
                List.of(
                        cap("slowest values, time over random ones", t -> !t.searches(), slowest, 1.5),
                        cap("top-k, time over a top-100 of random values", StudyTrial::searches, slowest, 2));
        };
    }

    private static SpeedTarget floor(
            String name, Predicate<StudyTrial> covers, Function<TrialResults, Optional<Double>> figure, double limit) {
        return new SpeedTarget(name, covers, figure, true, limit, OptionalDouble.empty());
    }

    private static SpeedTarget cap(
            String name, Predicate<StudyTrial> covers, Function<TrialResults, Optional<Double>> figure, double limit) {
        return new SpeedTarget(name, covers, figure, false, limit, OptionalDouble.empty());
    }

    private static Function<TrialResults, Optional<Double>> over(String peer) {
        return result -> result.named(peer).map(result::ratio);
    }

    /** Returns this target's row in the table of verdicts. It judges only the cells that were measured. */
    List<String> verdict(List<TrialResults> all) {
        String goal = (atLeast ? ">= " : "<= ")
                + Text.figure(worst)
                + (mean.isPresent() ? ", mean " + Text.figure(mean.getAsDouble()) : "");
        List<TrialResults> cells = all.stream()
                .filter(result ->
                        covers.test(result.trial()) && figure.apply(result).isPresent())
                .sorted(Comparator.comparingDouble(this::value))
                .toList();
        if (cells.isEmpty()) {
            return List.of(name, goal, "0", "-", "-", "not measured");
        }
        TrialResults poorest = atLeast ? cells.getFirst() : cells.getLast();
        double geometric = Math.exp(cells.stream()
                .mapToDouble(result -> Math.log(value(result)))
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

    private double value(TrialResults result) {
        return figure.apply(result).orElseThrow();
    }

    private boolean meets(double value, double limit) {
        return atLeast ? value >= limit : value <= limit;
    }
}
