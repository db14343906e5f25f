package dev.himada.bench.study;

import dev.himada.AdaptiveEngine;
import dev.himada.Snapshot;
import dev.himada.engine.Internals;
import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.Parameter;
import dev.himada.internal.Shape;
import dev.himada.internal.Variant;
import dev.himada.ops.Families;
import dev.himada.tools.timing.CallTurn;
import dev.himada.tools.timing.ReportRow;
import dev.himada.tools.timing.Samples;
import dev.himada.tools.timing.Turn;
import dev.himada.tools.workload.Operands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.DoubleSupplier;

/** Compares an engine's first choice, and its choice after some seconds of calls, with the best of every variant and configuration. */
final class RegretStudy {
    /** So many of the fastest configurations in a first short timing are then timed with care. */
    private static final int FINALISTS = 6;

    /** The configurations of a variant are left out if its plain form takes this many times as long as another's. */
    private static final double SKIP_RATIO = 2.5;

    private static final int MOST_CONFIGURATIONS = 100;
    private static final Duration GLANCE = Duration.ofMillis(4);

    private final StudyTrial trial;
    private final Operands operands;

    private RegretStudy(StudyTrial trial) {
        this.trial = trial;
        this.operands = trial.cell().operands();
    }

    static ReportRow measure(StudyTrial trial) {
        return new RegretStudy(trial).measure();
    }

    private ReportRow measure() {
        AdaptiveEngine engine = AdaptiveEngine.builder()
                .threads(trial.threads())
                .backends("native")
                .persist(false)
                .start();
        DoubleSupplier call = operands.call(engine);
        for (long end = System.nanoTime()
                        + Duration.ofSeconds(trial.quick() ? 1 : 10).toNanos();
                System.nanoTime() < end; ) {
            var unused = call.getAsDouble();
        }
        engine.pause();
        Snapshot.Bucket bucket = engine.snapshot().buckets().stream()
                .max(Comparator.comparing(Snapshot.Bucket::time))
                .orElseThrow();
        List<String> finalists = finalists(engine, Families.named(trial.work().family()));
        Map<String, Turn> turns = new LinkedHashMap<>();
        for (List<String> names : List.of(List.of(bucket.selected(), bucket.firstChoice()), finalists)) {
            names.forEach(name -> turns.computeIfAbsent(name, absent -> StudyTrial.turn(operands.call(pinned(name)))));
        }
        Map<String, Samples> times = trial.time(turns, unused -> {});
        String best = times.keySet().stream()
                .min(Comparator.comparingDouble(
                        name -> StudyTrial.of(times, name).median()))
                .orElseThrow();
        ReportRow row =
                trial.row(engine).text("first choice", bucket.firstChoice()).text("best variant", best);
        times.forEach(row::keep);
        return row.count("races", (int) bucket.races())
                .time("best", StudyTrial.of(times, best))
                .ratio(
                        "first",
                        StudyTrial.of(times, bucket.firstChoice())
                                .over(StudyTrial.of(times, best))
                                .median())
                .ratio("ratio", StudyTrial.of(times, bucket.selected()), StudyTrial.of(times, best));
    }

    private <K> List<String> finalists(AdaptiveEngine engine, Family<K> family) {
        Shape shape = family.sizing().shape(trial.work().sides());
        Map<Variant<K>, Double> plain = new LinkedHashMap<>();
        for (Backend.Library library : Internals.of(engine).libraries()) {
            for (Variant<K> variant :
                    library.variants(family, Internals.of(engine).context().workers())) {
                if (!variant.traits().exact()
                        && variant.suits().test(shape)
                        && variant.name().startsWith("native")) {
                    plain.put(variant, glance(variant.name()));
                }
            }
        }
        double least = plain.values().stream().min(Double::compare).orElseThrow();
        Map<String, Double> all = new HashMap<>();
        plain.forEach((variant, nanos) -> {
            all.put(variant.name(), nanos);
            if (nanos <= SKIP_RATIO * least || variant.traits().threads() > 2) {
                search(variant, shape, all);
            }
        });
        return all.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .limit(FINALISTS)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Times every configuration. Of too many it times a sample, and then every value of each parameter from the best so far. */
    private <K> void search(Variant<K> variant, Shape shape, Map<String, Double> times) {
        List<Variant<K>> all = new ArrayList<>(configurations(variant, shape));
        Collections.shuffle(all, new Random(1));
        Comparator<Variant<K>> byTime =
                Comparator.comparingDouble(one -> times.computeIfAbsent(one.name(), this::glance));
        Variant<K> best = Collections.min(all.subList(0, Math.min(all.size(), MOST_CONFIGURATIONS)), byTime);
        for (Parameter parameter : variant.parameters()) {
            Variant<K> from = best;
            best = parameter.values().stream()
                    .map(value -> Objects.requireNonNull(from.at(parameter.name(), value)))
                    .min(byTime)
                    .orElseThrow();
        }
    }

    private static <K> List<Variant<K>> configurations(Variant<K> variant, Shape shape) {
        List<Variant<K>> all = List.of(variant);
        for (Parameter parameter : variant.parameters()) {
            if (parameter.matters().test(shape)) {
                all = all.stream()
                        .flatMap(one -> parameter.values().stream()
                                .map(value -> Objects.requireNonNull(one.at(parameter.name(), value))))
                        .toList();
            }
        }
        return all;
    }

    private double glance(String variant) {
        try (AdaptiveEngine engine = pinned(variant)) {
            Turn turn = new CallTurn(operands.call(engine), GLANCE);
            return Math.min(turn.take(), turn.take());
        }
    }

    private AdaptiveEngine pinned(String variant) {
        AdaptiveEngine engine = trial.cell()
                .tuned(Cell.builder(trial.threads())
                        .backends("native")
                        .persist(false)
                        .jmx(false)
                        .frozen(true)
                        .pin(trial.work().family(), variant));
        trial.cell().requireSelected(engine, variant);
        return engine;
    }
}
