// Twins: f64
package dev.himada.bench.peers;

import dev.himada.AdaptiveEngine;
import dev.himada.FloatMetric;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.engine.Internals;
import dev.himada.internal.Sizing;
import dev.himada.ops.FamiliesF32;
import dev.himada.tools.workload.RandomF32;
import dev.himada.tools.workload.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The f32 arrays of a trial. Calls read the fields each time, so no contender is compiled for a constant size. */
final class TrialOperandsF32 implements TrialOperands {
    private static final int MOVABLE_ELEMENTS = 1 << 18;

    /** Fills the output before a check, so that a call that writes nothing fails it. */
    private static final float STALE = 12_345;

    final String operation;
    final int m;
    final int k;
    final int n;
    float[] a;
    float[] b;
    float[] c;

    private final List<Runnable> moveListeners = new ArrayList<>();

    /**
     * Padding that shifts the next array's address. It is kept in a field so that the JIT cannot remove the allocation.
     */
    private final List<byte[]> gaps = new ArrayList<>();

    /** A gemv is held as a product with one column. */
    TrialOperandsF32(Workload work) {
        operation = work.operation();
        boolean matmul = operation.equals("matmul");
        boolean gemv = operation.equals("gemv");
        if (work.m() > 1 && !matmul && !gemv) {
            throw new IllegalArgumentException(operation + " is compared on one row only");
        }
        m = work.m();
        k = matmul ? work.k() : work.n();
        n = matmul ? work.n() : 1;
        a = RandomF32.array((long) m * k, 1);
        b = RandomF32.array(matmul || gemv || operation.equals("dot") || operation.equals("add") ? (long) k * n : 0, 2);
        c = new float
                [switch (operation) {
                    case "dot", "sum", "argmax" -> 0;
                    case "matmul", "gemv" -> m * n;
                    default -> k;
                }];
    }

    /** Runs an action now, and whenever the arrays have moved. */
    void onMove(Runnable action) {
        action.run();
        moveListeners.add(action);
    }

    @Override
    public void move(Random random) {
        if (Math.max(a.length, Math.max(b.length, c.length)) <= MOVABLE_ELEMENTS) {
            gaps.clear();
            a = moved(a, random);
            b = moved(b, random);
            c = moved(c, random);
            moveListeners.forEach(Runnable::run);
        }
    }

    private float[] moved(float[] values, Random random) {
        gaps.add(new byte[random.nextInt(4096)]);
        return values.clone();
    }

    @Override
    public DoubleSupplier engine(AdaptiveEngine engine) {
        return switch (operation) {
            case "dot" -> () -> engine.dot(a, b);
            case "sum" -> () -> engine.sum(a);
            case "argmax" -> () -> engine.argmax(a);
            case "gemv" ->
                () -> {
                    engine.gemv(a, b, c, m, k);
                    return 0;
                };
            case "matmul" ->
                () -> {
                    engine.matmul(a, b, c, m, k, n);
                    return 0;
                };
            case "softmax" ->
                () -> {
                    engine.softmax(a, c);
                    return 0;
                };
            case "clamp" ->
                () -> {
                    engine.clamp(a, -Workload.CLAMP_BOUND, Workload.CLAMP_BOUND, c);
                    return 0;
                };
            case "add" ->
                () -> {
                    engine.add(a, b, c);
                    return 0;
                };
            case "exp" ->
                () -> {
                    engine.exp(a, c);
                    return 0;
                };
            default -> throw new IllegalArgumentException(operation + " has no trial");
        };
    }

    @Override
    public DoubleSupplier kernel(AdaptiveEngine engine) {
        var kernel = Internals.of(engine)
                .table()
                .select(FamiliesF32.DOT, Storage.HEAP, Sizing.vectorBucket(k), 1, 1, k)
                .kernel;
        return () -> kernel.reduce(a, 0, b, 0, a.length);
    }

    @Override
    public List<TrialContender> peers(int threads, Map<NativePeer, String> libraries) {
        List<TrialContender> peers = new ArrayList<>(LoopPeersF32.of(this));
        peers.addAll(LibraryPeersF32.of(this, threads));
        libraries.forEach((peer, file) -> NativePeersF32.of(this, peer, file, threads)
                .ifPresent(call -> peers.add(TrialContender.rival(peer.label(), call))));
        return peers;
    }

    @Override
    public List<TrialContender> extras(AdaptiveEngine engine, int threads) {
        List<TrialContender> extras = new ArrayList<>(CeilingsF32.of(this, threads));
        if (operation.equals("dot") && threads == 1) {
            FloatMetric bound = engine.bindFloats(Metric.DOT, k);
            extras.add(new TrialContender("bound", TrialContender.Role.ENGINE, () -> bound.score(a, b)));
        }
        return extras;
    }

    @Override
    public Predicate<DoubleSupplier> agreementWith(DoubleSupplier reference) {
        Arrays.fill(c, STALE);
        double result = reference.getAsDouble();
        float[] output = c.clone();
        float one = 1;
        double ulp = Math.ulp(one);
        double tolerance = switch (operation) {
            case "argmax", "clamp", "add" -> 0;
            // The operands lie within 1 of zero, so no output is above e² / k.
            case "softmax" -> ulp * (64 + 4 * Math.sqrt(k)) * Math.exp(2) / k;
            default -> 8 * ulp * k;
        };
        return call -> {
            Arrays.fill(c, STALE);
            return Math.abs(call.getAsDouble() - result) <= tolerance
                    && IntStream.range(0, c.length).allMatch(i -> Math.abs(c[i] - output[i]) <= tolerance);
        };
    }
}
