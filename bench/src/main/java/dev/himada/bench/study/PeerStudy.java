package dev.himada.bench.study;

import dev.himada.AdaptiveEngine;
import dev.himada.bench.peers.TrialOperands;
import dev.himada.tools.chart.RatioChart;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.timing.CallTurn;
import dev.himada.tools.timing.Report;
import dev.himada.tools.timing.ReportRow;
import dev.himada.tools.timing.Samples;
import dev.himada.tools.timing.Turn;
import dev.himada.tools.workload.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;

/** Compares the engine with other libraries, and with the machine's roofline. */
public final class PeerStudy {
    private static final List<String> COLUMNS =
            List.of("engine bound plain vector-exp lucene netlib ejml openblas mkl libxsmm faiss".split(" "));
    private static final List<String> VECTOR_PEERS = List.of("lucene", "netlib", "vector-exp");
    private static final int COMPILING_CALLS = 100_000;
    private static final long COMPILING_NANOS = 1_000_000_000;
    private static final double TOO_SLOW_NANOS = 1e9;
    private static final int PROBE_SIDE = 256;

    private PeerStudy() {}

    static ReportRow measure(StudyTrial trial) {
        AdaptiveEngine engine = trial.engine();
        TrialOperands operands = TrialOperands.of(trial.work());
        compileVectorPeers(trial.work());
        Set<String> skipped = tooSlow(trial);
        Map<String, DoubleSupplier> peers = new LinkedHashMap<>(operands.peers(trial.threads(), trial.libraries()));
        peers.keySet().removeAll(skipped);
        Map<String, Turn> others = new LinkedHashMap<>(operands.ceilings(trial.threads()));
        if (trial.threads() == 1) {
            operands.bound(engine).ifPresent(call -> others.put("bound", StudyTrial.turn(call)));
        }
        Map<String, Samples> times = trial.compare(operands, engine, peers, others);
        return addFigures(trial.row(engine), trial.work(), times, peers.keySet(), skipped);
    }

    static ReportRow addFigures(
            ReportRow row, Workload work, Map<String, Samples> times, Set<String> peers, Set<String> skipped) {
        COLUMNS.forEach(name -> row.time(name, StudyTrial.of(times, name)));
        skipped.forEach(name -> row.aligned(name, "too slow"));
        times.forEach(row::keep);
        Samples own = StudyTrial.of(times, StudyTrial.ENGINE);
        String fastest = StudyTrial.fastest(times, peers);

        boolean multiplies = work.shape().size() == 3;
        return row.text("fastest peer", fastest)
                .ratio("speed-up", StudyTrial.of(times, fastest), own)
                .number("GB/s", multiplies ? Double.NaN : bytes(work) / own.median(), Text::figure)
                .number("GFLOP/s", multiplies ? 2 * work.volume() / own.median() : Double.NaN, Text::figure)
                .percent("of roofline", rooflineNanos(times) / own.median());
    }

    private static double bytes(Workload work) {
        double elements = switch (work.operation()) {
            case "sum", "argmax" -> work.volume();
            case "gemv" -> work.volume() + work.m() + work.n();
            case "add" -> 3 * work.volume();
            default -> 2 * work.volume();
        };
        return elements * work.type().bytes();
    }

    /** Returns the time at the lower of the two ceilings. A ceiling is what the machine can do, so it is the best round of its best loop. */
    private static double rooflineNanos(Map<String, Samples> times) {
        double bandwidth = times.keySet().stream()
                .filter(name -> !COLUMNS.contains(name) && !name.equals(TrialOperands.FMA_PEAK))
                .mapToDouble(name -> StudyTrial.of(times, name).least())
                .min()
                .orElse(Double.NaN);
        return Math.max(
                bandwidth,
                times.getOrDefault(TrialOperands.FMA_PEAK, Samples.of(0)).least());
    }

    /**
     * Warms up the Vector API peers on small operands. The JIT compiles them only after thousands of calls, which would
     * take minutes at a large size.
     */
    private static void compileVectorPeers(Workload work) {
        int longest = work.shape().size() == 1 ? 1024 : 128;
        List<Integer> small =
                work.shape().stream().map(side -> Math.min(side, longest)).toList();
        TrialOperands.of(new Workload(work.operation(), work.type(), small))
                .peers(1, Map.of())
                .forEach((name, call) -> {
                    long end = System.nanoTime() + (VECTOR_PEERS.contains(name) ? COMPILING_NANOS : 0);
                    for (int calls = 0; calls < COMPILING_CALLS && System.nanoTime() < end; calls++) {
                        var unused = call.getAsDouble();
                    }
                });
    }

    /** Returns the peers whose time for a small product predicts over a second for this one. */
    private static Set<String> tooSlow(StudyTrial trial) {
        Workload probe = Workload.of("matmul", trial.work().type(), PROBE_SIDE);
        double scale = trial.work().volume() / probe.volume();
        Set<String> slow = new HashSet<>();
        if (trial.work().operation().equals("matmul") && scale > 32) {
            TrialOperands.of(probe).peers(trial.threads(), Map.of()).forEach((name, call) -> {
                // netlib is never skipped, because it is the fastest peer in Java.
                Turn once = new CallTurn(call, Duration.ZERO);
                if (!name.equals("netlib")
                        && scale
                                        * DoubleStream.generate(once::take)
                                                .limit(20)
                                                .min()
                                                .orElseThrow()
                                > TOO_SLOW_NANOS) {
                    slow.add(name);
                }
            });
        }
        return slow;
    }

    /** Draws each row's ratio to the fastest peer, with a panel for each type and thread count. */
    public static String chart(Report report) {
        List<RatioChart.Bar> bars = new ArrayList<>();
        for (ReportRow row : report.rows()) {
            String[] family = row.get("family").text().split("\\.", -1);
            String threads = row.get("threads").text();
            bars.add(new RatioChart.Bar(
                    family[0] + " " + row.get("size").text().replace("^3", "³"),
                    family[1] + ", " + threads + (threads.equals("1") ? " thread" : " threads"),
                    row.get("speed-up").value() instanceof Double ratio ? ratio : Double.NaN));
        }
        return RatioChart.of("Himada's speed over the fastest peer in each cell", bars)
                .toString();
    }
}
