package dev.himada.bench.study;

import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import dev.himada.api.Storage;
import dev.himada.bench.peers.FmaPeakF32;
import dev.himada.bench.peers.FmaPeakF64;
import dev.himada.bench.peers.LuceneCalls;
import dev.himada.bench.peers.TrialOperands;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.timing.Report;
import dev.himada.tools.timing.ReportRow;
import dev.himada.tools.timing.Samples;
import dev.himada.tools.workload.ElementType;
import dev.himada.tools.workload.Operands;
import dev.himada.tools.workload.Workload;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;

/** The default benchmark: each contender in each cell, and one core's FMA peak for the matrix products. Each gets
 * a JVM of its own, so that no other call shapes its compiled code. */
public final class Grid {
    static final String ENGINE = "engine";
    static final String DETERMINISTIC = "deterministic";
    static final String LUCENE = "lucene";
    static final String PLAIN = "plain";
    private static final int ROUNDS = 3;

    /** One contender in one cell, and what was measured of it. */
    record Entry(Cell cell, String contender, Samples nanos, Samples bytes) {
        /** The name of a back end selects all its variants, even if one of them has that same name, as {@code scalar} does. */
        boolean answersTo(String word) {
            boolean variant = !List.of(ENGINE, DETERMINISTIC, LUCENE, PLAIN).contains(contender);
            return contender.equals(word) || (variant && (word.equals("variants") || contender.startsWith(word + "-")));
        }
    }

    final List<Entry> entries = new ArrayList<>();
    final Map<ElementType, Samples> peaks = new EnumMap<>(ElementType.class);
    private final int threads;

    /**
     * Chooses the contenders.
     *
     * @param cells the cells to time
     * @param only the contenders to keep, or none for all but deterministic mode
     * @param deterministic whether to add deterministic mode
     * @param threads the engine's threads
     */
    public Grid(List<Cell> cells, List<String> only, boolean deterministic, int threads) {
        this.threads = threads;
        try (AdaptiveEngine engine = Cell.builder(threads).start()) {
            for (Cell cell : cells) {
                List<String> names = new ArrayList<>(List.of(ENGINE));
                names.addAll(engine.variants(cell.work().family()));
                names.addAll(
                        LuceneCalls.offers(cell.work())
                                ? List.of(DETERMINISTIC, LUCENE, PLAIN)
                                : List.of(DETERMINISTIC, PLAIN));
                names.forEach(name -> entries.add(new Entry(cell, name, new Samples(), new Samples())));
                if (cell.work().operation().startsWith("matmul")) {
                    peaks.putIfAbsent(cell.work().type(), new Samples());
                }
            }
        }
        for (String word : only) {
            if (entries.stream().noneMatch(entry -> entry.answersTo(word))) {
                throw CommandException.badInput("--only names '" + word + "', but the contenders here are variants, "
                        + entries.stream().map(Entry::contender).distinct().collect(Collectors.joining(", ")));
            }
        }
        entries.removeIf(entry -> only.stream().noneMatch(entry::answersTo)
                && !(entry.contender().equals(DETERMINISTIC) ? deterministic : only.isEmpty()));
    }

    /** Runs every contender once in each round, so that a change in the machine's speed affects all of them alike. */
    public void measure(boolean quick, boolean allocation, Report report) {
        List<Entry> timed = new ArrayList<>(entries);
        peaks.forEach((type, nanos) -> timed.add(new Entry(
                new Cell(Workload.of("matmul", type, 1), Storage.HEAP), TrialOperands.FMA_PEAK, nanos, new Samples())));
        List<Report.Step> steps = new ArrayList<>();
        for (int round = 0; round < (quick ? 1 : ROUNDS); round++) {
            for (Entry entry : timed) {
                StudyTrial trial =
                        new StudyTrial(Study.GRID, entry.cell(), threads, quick, entry.contender(), Map.of());
                steps.add(new Report.Step(trial.toString(), () -> {
                    ReportRow row = TrialFork.fork(trial);
                    entry.nanos().values().addAll(row.kept("time").values());
                    if (allocation) {
                        entry.bytes().values().addAll(row.kept("bytes").values());
                    }
                }));
            }
        }
        report.run(steps);
        addRows(report);
    }

    /** Lucene and the plain loop work on arrays, whatever the cell's storage. A variant is pinned, so that it pays for dispatch too. */
    static ReportRow time(StudyTrial trial) {
        Cell cell = trial.cell();
        EngineBuilder builder = Cell.builder(trial.threads());
        return switch (trial.choice()) {
            case PLAIN -> time(trial, Operands.of(cell.work(), Storage.HEAP).plainLoop());
            case LUCENE -> time(trial, LuceneCalls.of(cell.work()));
            case TrialOperands.FMA_PEAK ->
                time(trial, cell.work().type() == ElementType.F32 ? new FmaPeakF32() : new FmaPeakF64());
            case ENGINE -> time(trial, cell.operands().call(cell.tuned(builder)));
            case DETERMINISTIC -> time(trial, cell.operands().call(cell.tuned(builder.deterministic(true))));
            default -> {
                AdaptiveEngine engine = cell.tuned(builder.pin(cell.work().family(), trial.choice()));
                cell.requireSelected(engine, trial.choice());
                ReportRow row = time(trial, cell.operands().call(engine));
                // The engine drops a variant that fails during the run.
                cell.requireSelected(engine, trial.choice());
                yield row;
            }
        };
    }

    private static ReportRow time(StudyTrial trial, DoubleSupplier call) {
        return CallBenchmark.measure(call, trial.quick());
    }

    void addRows(Report report) {
        for (Entry entry : entries) {
            Workload work = entry.cell().work();
            double nanos = entry.nanos().median();
            double gflops = work.operation().startsWith("matmul") ? 2 * work.volume() / nanos : Double.NaN;
            report.add(new ReportRow()
                    .text("family", work.family())
                    .aligned("size", Text.shape(work.shape()))
                    .count("threads", threads)
                    .text("storage", Text.label(entry.cell().storage()))
                    .text("contender", entry.contender())
                    .time("time", entry.nanos())
                    .percent("spread", entry.nanos().spread())
                    .ratio("vs plain", plainNanos(entry.cell()) / nanos)
                    .number("GFLOP/s", gflops, Text::figure)
                    .percent("of peak", gflops / peakGflops(work.type()))
                    .number("B/call", entry.bytes().median(), Text::figure));
        }
        for (ElementType type : peaks.keySet()) {
            report.note("One core's " + type.label() + " FMA peak: " + Text.known(peakGflops(type), Text::figure)
                    + " GFLOP/s");
        }
    }

    private double plainNanos(Cell cell) {
        return entries.stream()
                .filter(entry -> entry.contender().equals(PLAIN) && entry.cell().equals(cell))
                .mapToDouble(entry -> entry.nanos().median())
                .findFirst()
                .orElse(Double.NaN);
    }

    private double peakGflops(ElementType type) {
        double flops = type == ElementType.F32 ? FmaPeakF32.FLOPS_PER_CALL : FmaPeakF64.FLOPS_PER_CALL;
        return flops / peaks.getOrDefault(type, new Samples()).median();
    }
}
