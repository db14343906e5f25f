package dev.himada.bench.study;

import dev.himada.AdaptiveEngine;
import dev.himada.Explanation;
import dev.himada.api.Storage;
import dev.himada.bench.peers.TrialOperands;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.timing.ReportRow;
import dev.himada.tools.timing.Samples;
import dev.himada.tools.timing.Turn;
import dev.himada.tools.workload.Operands;
import dev.himada.tools.workload.Values;
import dev.himada.tools.workload.Workload;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleSupplier;

/** The studies that compare the engine with itself: pinned to each variant, without dispatch, and on other values. */
final class EngineStudies {
    /** The regret study skips a variant that the tuner measured at more than this many times the best time. */
    private static final double SKIP_RATIO = 3;

    private static final int K = 100;
    private static final int LARGE_K = 10_000;

    private EngineStudies() {}

    static ReportRow regret(StudyTrial trial) {
        Workload work = trial.work();
        AdaptiveEngine engine = trial.engine();
        TrialOperands operands = TrialOperands.of(work);
        List<Explanation.Candidate> allowed =
                engine.explain(work.family(), Storage.HEAP, work.sides()).candidates().stream()
                        .filter(one -> one.exclusion().isEmpty())
                        .toList();
        double least = allowed.stream()
                .flatMapToDouble(one -> one.nanos().stream())
                .min()
                .orElse(0);
        Map<String, DoubleSupplier> variants = new LinkedHashMap<>();
        for (Explanation.Candidate variant : allowed) {
            if (variant.nanos().orElse(0) <= SKIP_RATIO * least) {
                AdaptiveEngine pinned = trial.engine(builder -> builder.pin(work.family(), variant.name()));
                trial.cell().requireSelected(pinned, variant.name());
                variants.put(variant.name(), operands.engine(pinned));
            }
        }
        Map<String, Samples> times = trial.compare(operands, engine, variants, Map.of());
        Samples own = StudyTrial.of(times, StudyTrial.ENGINE);
        String best = StudyTrial.fastest(times, variants.keySet());
        ReportRow row = trial.row(engine).time("engine", own).text("best variant", best);
        times.forEach(row::keep);
        return row.time("best", StudyTrial.of(times, best)).ratio("ratio", own, StudyTrial.of(times, best));
    }

    static ReportRow dispatch(StudyTrial trial) {
        AdaptiveEngine engine = trial.engine();
        TrialOperands operands = TrialOperands.of(trial.work());
        Map<String, Samples> times =
                trial.compare(operands, engine, Map.of("kernel", operands.kernel(engine)), Map.of());
        Samples own = StudyTrial.of(times, StudyTrial.ENGINE);
        Samples kernel = StudyTrial.of(times, "kernel");
        return trial.row(engine)
                .time("engine", own)
                .time("kernel", kernel)
                .number("dispatch", own.minus(kernel).median(), nanos -> String.format(Locale.ROOT, "%.1f ns", nanos))
                .ratio("ratio", own, kernel);
    }

    /** A scoring family on floats or bytes runs a top-k. */
    static ReportRow data(StudyTrial trial) {
        AdaptiveEngine engine = trial.engine();
        Map<String, Turn> turns = new LinkedHashMap<>();
        for (Values values : Values.values()) {
            Operands operands = filled(trial, values, engine);
            turns.put(
                    Text.label(values),
                    StudyTrial.turn(operands.topK(engine, K).orElseGet(() -> operands.call(engine))));
        }
        filled(trial, Values.RANDOM, engine)
                .topK(engine, LARGE_K)
                .ifPresent(call -> turns.put("top-" + LARGE_K, StudyTrial.turn(call)));
        Map<String, Samples> times = trial.time(turns, unused -> {});
        Samples random = StudyTrial.of(times, Text.label(Values.RANDOM));
        ReportRow row = trial.row(engine);
        times.forEach(
                (name, nanos) -> row.ratio(name, nanos.over(random).median()).keep(name, nanos));
        return row.time(Text.label(Values.RANDOM), random);
    }

    private static Operands filled(StudyTrial trial, Values values, AdaptiveEngine engine) {
        Operands operands = trial.cell().operands();
        operands.fill(values, engine);
        return operands;
    }
}
