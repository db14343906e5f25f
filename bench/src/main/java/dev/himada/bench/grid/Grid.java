package dev.himada.bench.grid;

import dev.himada.AdaptiveEngine;
import dev.himada.bench.peers.FmaPeakF32;
import dev.himada.bench.peers.FmaPeakF64;
import dev.himada.bench.peers.LuceneCalls;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.timing.Report;
import dev.himada.tools.timing.ReportRow;
import dev.himada.tools.timing.Samples;
import dev.himada.tools.workload.ElementType;
import dev.himada.tools.workload.Workload;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;

/** The default benchmark: each contender in each cell, and one core's FMA peak for the matrix products. */
public final class Grid {
    static final String ENGINE = "engine";
    static final String DETERMINISTIC = "deterministic";
    static final String LUCENE = "lucene";
    static final String PLAIN = "plain";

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

    public void measure(JmhForks jmh, Report report) {
        List<Report.Step> forks = new ArrayList<>();
        for (Entry entry : entries) {
            ChainedOptionsBuilder options = jmh.options(CallBenchmark.class.getName())
                    .param("cell", entry.cell().encode())
                    .param("contender", entry.contender())
                    .param("threads", Integer.toString(threads));
            forks.add(JmhForks.fork(
                    entry.cell() + " " + entry.contender(),
                    options,
                    Map.of("run", entry.nanos(), "gc.alloc.rate.norm", entry.bytes())));
        }
        peaks.forEach((type, nanos) -> {
            Class<?> benchmark = type == ElementType.F32 ? FmaPeakF32.class : FmaPeakF64.class;
            forks.add(
                    JmhForks.fork(type.label() + " FMA peak", jmh.options(benchmark.getName()), Map.of("run", nanos)));
        });
        jmh.run(forks, report);
        addRows(report);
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
                    .text("storage", Cell.label(entry.cell().storage()))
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
