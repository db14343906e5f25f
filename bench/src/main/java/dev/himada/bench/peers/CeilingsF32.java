// Twins: f64
package dev.himada.bench.peers;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Storage;
import dev.himada.tools.timing.Turn;
import dev.himada.tools.workload.OperandsF32;
import dev.himada.tools.workload.RandomF32;
import dev.himada.tools.workload.VoidCall;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/**
 * The roofline of a trial. Bandwidth is measured on aligned memory of the operands' total size, so that it comes from the same
 * level of cache, with an equal share for each thread. The loops are tuned native kernels that do almost no arithmetic, since a
 * loop in Java can neither prefetch nor bypass the cache with its stores.
 */
final class CeilingsF32 {
    /** A smaller share would measure the cost of a call, and is in the first-level cache all the same. */
    private static final int LEAST_SHARE = (24 << 10) / Float.BYTES;

    private static final int STREAMS = 8;

    /** Vectors that lie a power of two apart compete for cache sets and banks of memory, so this many elements part them. */
    private static final int GAP = 272;

    private CeilingsF32() {}

    /** Returns loops that time themselves, and give the nanoseconds that the trial's work would take at their rate. */
    static Map<String, Turn> of(OperandsF32 s, int threads) {
        long elements = (long) s.a.length + s.b.length + s.c.length;
        int share = (int) Math.max(elements / threads, LEAST_SHARE) & -(16 * STREAMS);
        int half = share / 2;
        AdaptiveEngine engine = AdaptiveEngine.builder()
                .startupBudget(Duration.ZERO)
                .threads(1)
                .backends("native")
                .start();
        engine.tune("sum.f32", Storage.OFF_HEAP, share);
        engine.tune("dot.f32", Storage.OFF_HEAP, half);
        engine.tune("negate.f32", Storage.OFF_HEAP, half);
        engine.tune("add.f32", Storage.OFF_HEAP, share / 3);
        engine.close();

        Map<String, List<Turn>> loops = new LinkedHashMap<>();
        for (int thread = 0; thread < threads; thread++) {
            Floats spaced = aligned(RandomF32.array(share + 2L * GAP, thread));
            Floats all = spaced.slice(0, share);
            Floats first = all.slice(0, half);
            Floats second = spaced.slice(half + GAP, half);
            add(loops, "read one vector", () -> engine.sum(all));
            add(loops, "read two vectors", () -> engine.dot(first, second));
            int cols = Math.min(share / STREAMS, 2048);
            FloatMatrix rows = FloatMatrix.of(all, share / cols, cols);
            Floats x = aligned(new float[cols]);
            Floats y = aligned(new float[share / cols]);
            add(loops, "read eight rows", VoidCall.of(() -> engine.gemv(rows, x, y)));
            if (s.operation.equals("add")) {
                long third = share / 3 & -16;
                Floats a = spaced.slice(0, third);
                Floats b = spaced.slice(third + GAP, third);
                Floats sum = spaced.slice(2 * (third + GAP), third);
                add(loops, "read two, write one", VoidCall.of(() -> engine.add(a, b, sum)));
            }
            if (s.c.length >= s.a.length) {
                add(loops, "read and write", VoidCall.of(() -> engine.negate(first, second)));
            }
        }
        Map<String, Turn> ceilings = new LinkedHashMap<>();
        loops.forEach(
                (name, each) -> ceilings.put(name, () -> (double) elements / share / Throughput.callsPerNano(each)));
        if (s.operation.equals("matmul")) {
            List<Turn> peaks = Stream.generate(() -> Throughput.batch(new FmaPeakF32()))
                    .limit(threads)
                    .toList();
            double calls = 2.0 * s.m * s.k * s.n / FmaPeakF32.FLOPS_PER_CALL;
            ceilings.put(TrialOperands.FMA_PEAK, () -> calls / Throughput.callsPerNano(peaks));
        }
        return ceilings;
    }

    private static void add(Map<String, List<Turn>> loops, String name, DoubleSupplier loop) {
        loops.computeIfAbsent(name, absent -> new ArrayList<>()).add(Throughput.batch(loop));
    }

    private static Floats aligned(float[] values) {
        return OperandsF32.far(values, Storage.OFF_HEAP);
    }
}
