package dev.himada.bench.study;

import dev.himada.AdaptiveEngine;
import dev.himada.bench.peers.TrialOperands;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.timing.ReportRow;
import dev.himada.tools.timing.Samples;
import dev.himada.tools.timing.Turn;
import dev.himada.tools.workload.Operands;
import dev.himada.tools.workload.Values;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The studies that compare the engine with itself: without dispatch, and on other values. */
final class EngineStudies {
    private static final int K = 100;
    private static final int LARGE_K = 10_000;

    private EngineStudies() {}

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
