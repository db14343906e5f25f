package dev.himada.workloads.timing;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.internal.memory.NativeCopies;
import dev.himada.tools.workload.RandomF32;
import java.lang.foreign.Arena;
import java.util.List;

/** Tuned calls on rows × 128 floats, by which two JDKs are compared. */
final class JdkTasks {
    private static final int COLS = 128;

    /** Each is a call and its rows. The first ones are short, and the others take 10 µs or more. */
    static final List<String> ALL = List.of(
            "dot 1",
            "dot 32",
            "add 8",
            "shared-dot 8",
            "score-dot 12",
            "dot 1024",
            "dot 8192",
            "sum 2048",
            "add 512",
            "exp 256",
            "softmax 128",
            "gemv 1024",
            "matmul 32",
            "matmul 1024",
            "score-dot 1024",
            "shared-dot 1024");

    private JdkTasks() {}

    @SuppressWarnings("CheckReturnValue") // The calls leave Java, so the JIT cannot drop them.
    static Runnable of(AdaptiveEngine engine, String name, int rows) {
        float[] a = RandomF32.array((long) rows * COLS, 1);
        float[] b = RandomF32.array((long) Math.max(rows, name.equals("matmul") ? COLS : 0) * COLS, 2);
        float[] out = new float[a.length];
        FloatMatrix matrix = FloatMatrix.of(a, rows, COLS);
        Floats row = Floats.of(b, 0, COLS);
        Floats column = Floats.of(out, 0, rows);
        if (name.equals("shared-dot")) {
            Floats shared = Floats.of(NativeCopies.of(Arena.ofShared(), a));
            Floats heap = Floats.of(b);
            engine.tune("dot.f32", Storage.SHARED, a.length);
            return () -> engine.dot(shared, heap);
        }
        engine.tune(
                name + ".f32",
                Storage.HEAP,
                switch (name) {
                    case "softmax", "gemv" -> new long[] {rows, COLS};
                    case "matmul" -> new long[] {rows, COLS, COLS};
                    case "score-dot" -> new long[] {1, COLS, rows};
                    default -> new long[] {a.length};
                });
        FloatCorpus corpus = FloatCorpus.of(matrix);
        return switch (name) {
            case "dot" -> () -> engine.dot(a, b);
            case "sum" -> () -> engine.sum(a);
            case "add" -> () -> engine.add(a, b, out);
            case "exp" -> () -> engine.exp(a, out);
            case "softmax" -> () -> engine.softmax(a, out, rows, COLS);
            case "gemv" -> () -> engine.gemv(matrix, row, column);
            case "matmul" -> () -> engine.matmul(a, b, out, rows, COLS, COLS);
            default -> () -> engine.score(Metric.DOT, row, corpus, column);
        };
    }
}
