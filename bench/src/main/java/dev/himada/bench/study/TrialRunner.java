package dev.himada.bench.study;

import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import dev.himada.Explanation;
import dev.himada.api.Storage;
import dev.himada.bench.grid.ContenderKind;
import dev.himada.bench.peers.TrialContender;
import dev.himada.bench.peers.TrialOperands;
import dev.himada.tools.workload.Workload;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;
import org.openjdk.jmh.infra.Blackhole;

/** Runs a trial inside its fork: it builds the contenders, checks that they agree with the engine, and times them. */
final class TrialRunner implements AutoCloseable {
    /** The regret study skips a variant that the tuner measured at more than this many times the best time. */
    private static final double SKIP_RATIO = 3;

    private static final double TOO_SLOW_NANOS = 1e9;
    private static final int PROBE_SIDE = 256;
    private static final List<String> VECTOR_PEERS = List.of("lucene", "netlib", "vector-exp");
    private static final int COMPILING_CALLS = 100_000;
    private static final long COMPILING_NANOS = 1_000_000_000;

    private final StudyTrial trial;
    private final Workload work;
    private final List<AdaptiveEngine> engines = new ArrayList<>();
    private final Map<String, String> skipped = new LinkedHashMap<>();

    TrialRunner(StudyTrial trial) {
        this.trial = trial;
        this.work = trial.work();
    }

    TrialResults run(Blackhole sink) throws InterruptedException {
        AdaptiveEngine engine = tuned(builder());
        List<TrialResults.Times> times = trial.study() == Study.DATA
                ? new InterleavedTimer(trial, unused -> {}, DataTrial.contenders(engine, work), sink).run()
                : measure(engine, TrialOperands.of(work), sink);
        return new TrialResults(trial, explain(engine).selected(), times, skipped);
    }

    private List<TrialResults.Times> measure(AdaptiveEngine engine, TrialOperands operands, Blackhole sink)
            throws InterruptedException {
        DoubleSupplier call = operands.engine(engine);
        return switch (trial.study()) {
            case PEERS -> compare(operands, call, peers(operands), operands.extras(engine, trial.threads()), sink);
            case REGRET -> compare(operands, call, variants(operands, engine), List.of(), sink);
            case DISPATCH ->
                compare(
                        operands,
                        call,
                        List.of(TrialContender.rival("kernel", operands.kernel(engine))),
                        List.of(),
                        sink);
            default -> GcPauseTimer.measure(call, trial.quick() ? 9 : 25);
        };
    }

    private List<TrialResults.Times> compare(
            TrialOperands operands,
            DoubleSupplier engine,
            List<TrialContender> rivals,
            List<TrialContender> extras,
            Blackhole sink)
            throws InterruptedException {
        Predicate<DoubleSupplier> agrees = operands.agreementWith(engine);
        for (TrialContender rival : rivals) {
            if (!agrees.test(rival.call())) {
                throw new IllegalStateException(rival.name() + " and the engine give different answers");
            }
        }
        List<TrialContender> contenders =
                new ArrayList<>(List.of(new TrialContender("engine", TrialContender.Role.ENGINE, engine)));
        contenders.addAll(rivals);
        contenders.addAll(extras);
        return new InterleavedTimer(trial, operands::move, contenders, sink).run();
    }

    /**
     * Warms up the Vector API peers on small operands. The JIT compiles them only after thousands of calls, which would
     * take minutes at a large size.
     */
    private void compileVectorPeers() {
        int longest = work.shape().size() == 1 ? 1024 : 128;
        List<Integer> small =
                work.shape().stream().map(side -> Math.min(side, longest)).toList();
        for (TrialContender peer : TrialOperands.of(new Workload(work.operation(), work.type(), small))
                .peers(1, Map.of())) {
            long end = System.nanoTime() + (VECTOR_PEERS.contains(peer.name()) ? COMPILING_NANOS : 0);
            for (int calls = 0; calls < COMPILING_CALLS && System.nanoTime() < end; calls++) {
                var unused = peer.call().getAsDouble();
            }
        }
    }

    private List<TrialContender> peers(TrialOperands operands) {
        compileVectorPeers();
        if (trial.runs("matmul") && trial.volume() > 32 * Math.pow(PROBE_SIDE, 3)) {
            for (TrialContender probe : TrialOperands.of(Workload.of("matmul", work.type(), PROBE_SIDE))
                    .peers(trial.threads(), Map.of())) {
                // netlib is never skipped, because the target for large products is stated against it.
                if (!probe.name().equals("netlib")
                        && leastNanos(probe.call()) * trial.volume() / Math.pow(PROBE_SIDE, 3) > TOO_SLOW_NANOS) {
                    skipped.put(probe.name(), "too slow");
                }
            }
        }
        return operands.peers(trial.threads(), trial.libraries()).stream()
                .filter(peer -> !skipped.containsKey(peer.name()))
                .toList();
    }

    private static double leastNanos(DoubleSupplier call) {
        double least = Double.POSITIVE_INFINITY;
        for (int i = 0; i < 20; i++) {
            long start = System.nanoTime();
            var unused = call.getAsDouble();
            least = Math.min(least, (double) (System.nanoTime() - start));
        }
        return least;
    }

    private List<TrialContender> variants(TrialOperands operands, AdaptiveEngine free) {
        Explanation choice = explain(free);
        List<Explanation.Candidate> allowed = choice.candidates().stream()
                .filter(one -> one.exclusion().isEmpty())
                .toList();
        double best = allowed.stream()
                .flatMapToDouble(one -> one.nanos().stream())
                .min()
                .orElse(0);
        List<TrialContender> contenders = new ArrayList<>();
        for (Explanation.Candidate variant : allowed) {
            if (variant.nanos().orElse(0) <= SKIP_RATIO * best) {
                AdaptiveEngine pinned = tuned(builder().pin(work.family(), variant.name()));
                if (explain(pinned).selected().equals(variant.name())) {
                    contenders.add(TrialContender.rival(variant.name(), operands.engine(pinned)));
                } else {
                    throw new IllegalStateException("the engine refuses the pin of " + variant.name());
                }
            }
        }
        return contenders;
    }

    private EngineBuilder builder() {
        return ContenderKind.builder(trial.threads()).backends("vector", "native");
    }

    private AdaptiveEngine tuned(EngineBuilder builder) {
        AdaptiveEngine engine = builder.start();
        engines.add(engine);
        engine.tune(work.family(), storage(), work.sides());
        engine.pause();
        return engine;
    }

    private Explanation explain(AdaptiveEngine engine) {
        return engine.explain(work.family(), storage(), work.sides());
    }

    private Storage storage() {
        return trial.study() == Study.DATA ? DataTrial.STORAGE : Storage.HEAP;
    }

    @Override
    public void close() {
        engines.forEach(AdaptiveEngine::close);
    }
}
