package dev.himada.cli.tuning;

import dev.himada.AdaptiveEngine;
import dev.himada.Explanation;
import dev.himada.api.Device;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.api.ResidentFloats;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import java.time.Duration;
import java.util.Map;
import java.util.SplittableRandom;

/** Races the kernels of a resident operation on Gaussian buffers. Such races run on a program's own calls, and no profile keeps them. */
final class ResidentRace {
    /** This is enough for a bucket's first race. */
    private static final int LEAST_CALLS = 24;

    /** Until the JIT has compiled them, launches take longer than short kernels. Those are therefore called on into later races. */
    private static final Duration LEAST_TIME = Duration.ofSeconds(2);

    /** Buffers are filled in blocks of about this many elements, so that they may be larger than the heap. */
    private static final int BLOCK = 1 << 22;

    private static final int USUAL_TOP = 10;

    private static final Map<String, Metric> SEARCHES = Map.of(
            "score-dot.f32",
            Metric.DOT,
            "score-cosine.f32",
            Metric.COSINE,
            "score-squared-distance.f32",
            Metric.SQUARED_DISTANCE);

    private ResidentRace() {}

    static Explanation run(AdaptiveEngine engine, Family<?> family, long[] sides) {
        Device device = engine.device();
        Shape shape = family.sizing().shape(sides);
        int m = Math.toIntExact(shape.m());
        int k = Math.toIntExact(shape.k());
        int n = Math.toIntExact(shape.n());
        Metric metric = SEARCHES.get(family.name());
        Runnable call;
        if (family.name().equals("matmul.f32")) {
            ResidentFloats a = gaussian(device, m, k);
            ResidentFloats b = gaussian(device, k, n);
            ResidentFloats c = device.allocateFloats(m, n);
            call = () -> device.matmul(a, b, c);
        } else if (metric != null) {
            ResidentFloats queries = gaussian(device, m, k);
            ResidentFloats corpus = gaussian(device, n, k);
            int top = shape.top() == 0 ? USUAL_TOP : Math.toIntExact(shape.top());
            int[] ids = new int[Math.multiplyExact(m, top)];
            call = () -> device.topK(metric, queries, corpus, top, ids, new float[ids.length]);
        } else {
            throw new IllegalArgumentException(
                    "--resident takes matmul or a family of scores, in f32, and not " + family.name());
        }
        boolean raced =
                engine.explainResident(family.name(), sides).candidates().size() > 1;
        long start = System.nanoTime();
        for (int i = 0; raced && (i < LEAST_CALLS || System.nanoTime() - start < LEAST_TIME.toNanos()); i++) {
            call.run();
            device.synchronize();
        }
        return engine.explainResident(family.name(), sides);
    }

    /** Returns a buffer that lasts as long as the engine. */
    private static ResidentFloats gaussian(Device device, int rows, int cols) {
        ResidentFloats buffer = device.allocateFloats(rows, cols);
        SplittableRandom random = new SplittableRandom(rows);
        int height = Math.ceilDiv(BLOCK, Math.max(cols, 1));
        for (int row = 0, count; row < rows; row += count) {
            count = Math.min(height, rows - row);
            float[] values = new float[count * cols];
            for (int i = 0; i < values.length; i++) {
                values[i] = (float) random.nextGaussian();
            }
            buffer.slice(row, 0, count, cols).write(Floats.of(values));
        }
        return buffer;
    }
}
