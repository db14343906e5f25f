package dev.himada.bench;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Storage;
import dev.himada.cli.baseline.RandomF32;
import dev.himada.cli.baseline.Workload;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.DoubleSupplier;

/** Each f32 family as one call of the engine's public API, on the same values as the plain loop. */
final class EngineCallsF32 {
    private static final int CACHE_LINE = 64;

    private EngineCallsF32() {}

    /** Returns a call that yields its result, or the last element of it. */
    static DoubleSupplier of(AdaptiveEngine engine, Cell cell) {
        Workload work = cell.work();
        int n = work.shape().getLast();
        if (work.operation().equals("matmul")) {
            return matmul(
                    engine, cell.storage(), work.shape().get(0), work.shape().get(1), n);
        }
        float[] a = RandomF32.array(n, 1);
        float[] b = RandomF32.array(n, 2);
        return cell.storage() == Storage.HEAP
                ? onArrays(engine, work, a, b)
                : onViews(engine, work, first(a, cell.storage()), offHeap(b));
    }

    private static DoubleSupplier onArrays(AdaptiveEngine engine, Workload work, float[] a, float[] b) {
        return switch (work.operation()) {
            case "dot" -> () -> engine.dot(a, b);
            case "sum" -> () -> engine.sum(a);
            case "min" -> () -> engine.min(a);
            case "max" -> () -> engine.max(a);
            case "argmax" -> () -> engine.argmax(a);
            case "softmax" ->
                () -> {
                    engine.softmax(a, b);
                    return b[b.length - 1];
                };
            case "clamp" ->
                () -> {
                    engine.clamp(a, -Workload.CLAMP_BOUND, Workload.CLAMP_BOUND, b);
                    return b[b.length - 1];
                };
            default -> throw new IllegalArgumentException(work.family() + " has no benchmark");
        };
    }

    private static DoubleSupplier onViews(AdaptiveEngine engine, Workload work, Floats a, Floats b) {
        long last = b.length() - 1;
        return switch (work.operation()) {
            case "dot" -> () -> engine.dot(a, b);
            case "sum" -> () -> engine.sum(a);
            case "min" -> () -> engine.min(a);
            case "max" -> () -> engine.max(a);
            case "argmax" -> () -> (double) engine.argmax(a);
            case "softmax" ->
                () -> {
                    engine.softmax(a, b);
                    return b.get(last);
                };
            case "clamp" ->
                () -> {
                    engine.clamp(a, -Workload.CLAMP_BOUND, Workload.CLAMP_BOUND, b);
                    return b.get(last);
                };
            default -> throw new IllegalArgumentException(work.family() + " has no benchmark");
        };
    }

    private static DoubleSupplier matmul(AdaptiveEngine engine, Storage storage, int m, int k, int n) {
        float[] a = RandomF32.array((long) m * k, 1);
        float[] b = RandomF32.array((long) k * n, 2);
        float[] c = new float[Math.multiplyExact(m, n)];
        if (storage == Storage.HEAP) {
            return () -> {
                engine.matmul(a, b, c, m, k, n);
                return c[c.length - 1];
            };
        }
        FloatMatrix left = FloatMatrix.of(first(a, storage), m, k);
        FloatMatrix right = FloatMatrix.of(offHeap(b), k, n);
        FloatMatrix product = FloatMatrix.of(offHeap(c), m, n);
        return () -> {
            engine.matmul(left, right, product);
            return product.get(m - 1, n - 1);
        };
    }

    /** In a mixed call the first operand stays on the heap. */
    private static Floats first(float[] values, Storage storage) {
        return storage == Storage.MIXED ? Floats.of(values) : offHeap(values);
    }

    private static Floats offHeap(float[] values) {
        MemorySegment source = MemorySegment.ofArray(values);
        return Floats.of(Arena.ofAuto().allocate(source.byteSize(), CACHE_LINE).copyFrom(source));
    }
}
