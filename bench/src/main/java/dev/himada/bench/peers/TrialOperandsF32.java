// Twins: f64
package dev.himada.bench.peers;

import dev.himada.AdaptiveEngine;
import dev.himada.FloatMetric;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.engine.Internals;
import dev.himada.internal.Sizing;
import dev.himada.ops.FamiliesF32;
import dev.himada.tools.timing.Turn;
import dev.himada.tools.workload.OperandsF32;
import dev.himada.tools.workload.VoidCall;
import dev.himada.tools.workload.Workload;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The f32 arrays of a trial, which the engine and every peer work on. */
final class TrialOperandsF32 implements TrialOperands {
    /** Fills the output before a check, so that a call that writes nothing fails it. */
    private static final float STALE = 12_345;

    private final OperandsF32 operands;

    TrialOperandsF32(Workload work) {
        if (work.m() > 1 && !work.operation().matches("matmul|gemv")) {
            throw new IllegalArgumentException(work.operation() + " is compared on one row only");
        }
        operands = OperandsF32.seeded(work, Storage.HEAP);
    }

    @Override
    public void move(Random random) {
        operands.move(random);
    }

    @Override
    public DoubleSupplier engine(AdaptiveEngine engine) {
        return operands.call(engine);
    }

    @Override
    public DoubleSupplier kernel(AdaptiveEngine engine) {
        OperandsF32 s = operands;
        var kernel = Internals.of(engine)
                .table()
                .select(FamiliesF32.DOT, Storage.HEAP, Sizing.vectorBucket(s.k), 1, 1, s.k)
                .kernel;
        return () -> kernel.reduce(s.a, 0, s.b, 0, s.a.length);
    }

    @Override
    public Optional<DoubleSupplier> bound(AdaptiveEngine engine) {
        OperandsF32 s = operands;
        if (!s.operation.equals("dot")) {
            return Optional.empty();
        }
        FloatMetric bound = engine.bindFloats(Metric.DOT, s.k);
        return Optional.of(() -> bound.score(s.a, s.b));
    }

    @Override
    public Map<String, DoubleSupplier> peers(int threads, Map<NativePeer, String> libraries) {
        OperandsF32 s = operands;
        Map<String, DoubleSupplier> peers = new LinkedHashMap<>(Map.of("plain", s.plainLoop()));
        if (s.operation.equals("softmax")) {
            peers.put("vector-exp", VoidCall.of(() -> VectorSoftmaxF32.run(s.a, s.c)));
        }
        LibraryPeersF32.addTo(peers, s, threads);
        libraries.forEach((peer, file) ->
                NativePeersF32.of(s, peer, file, threads).ifPresent(call -> peers.put(peer.label(), call)));
        return peers;
    }

    @Override
    public Map<String, Turn> ceilings(int threads) {
        return CeilingsF32.of(operands, threads);
    }

    @Override
    public Predicate<DoubleSupplier> agreementWith(DoubleSupplier reference) {
        OperandsF32 s = operands;
        Arrays.fill(s.c, STALE);
        double result = reference.getAsDouble();
        float[] output = s.c.clone();
        float one = 1;
        double ulp = Math.ulp(one);
        double tolerance = switch (s.operation) {
            case "argmax", "clamp", "add" -> 0;
            // The operands lie within 1 of zero, so no output is above e² / k.
            case "softmax" -> ulp * (64 + 4 * Math.sqrt(s.k)) * Math.exp(2) / s.k;
            default -> 8 * ulp * s.k;
        };
        return call -> {
            Arrays.fill(s.c, STALE);
            return Math.abs(call.getAsDouble() - result) <= tolerance
                    && IntStream.range(0, output.length).allMatch(i -> Math.abs(s.c[i] - output[i]) <= tolerance);
        };
    }
}
