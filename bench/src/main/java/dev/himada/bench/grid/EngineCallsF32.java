// Twins: f64
package dev.himada.bench.grid;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Floats;
import dev.himada.api.Storage;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.routine.RoutineOp;
import dev.himada.tools.workload.MapMethods;
import dev.himada.tools.workload.RandomF32;
import dev.himada.tools.workload.Workload;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleSupplier;

/** Each f32 family as one call of the engine's public API, on the same values as the plain loop. */
final class EngineCallsF32 {
    private EngineCallsF32() {}

    /** Returns a call that yields its result, or the last element of it. */
    static DoubleSupplier of(AdaptiveEngine engine, Cell cell) {
        Workload work = cell.work();
        Storage storage = cell.storage();
        Optional<RoutineOp> routine = RoutineOp.named(work.operation());
        if (routine.isPresent()) {
            return EngineMatrixCallsF32.routine(engine, routine.get(), cell);
        } else if (work.operation().equals("attention")) {
            return EngineMatrixCallsF32.attention(engine, cell);
        } else if (work.shape().size() == 3) {
            return work.operation().startsWith("score")
                    ? EngineMatrixCallsF32.score(engine, cell)
                    : EngineMatrixCallsF32.matmul(engine, cell);
        }
        if (work.shape().size() == 2
                || Set.of("layer-norm", "rms-norm", "argmax-rows", "argmin-rows")
                        .contains(work.operation())) {
            return EngineMatrixCallsF32.byRow(engine, cell);
        }
        float[] a = CellOperandsF32.filled(engine, cell, RandomF32.first(work), work.n());
        float[] b = RandomF32.array(work.n(), 2);
        float[] out = new float[a.length];
        return storage == Storage.HEAP
                ? onArrays(engine, work, a, b, out)
                : onViews(
                        engine,
                        work,
                        CellOperandsF32.first(a, storage),
                        CellOperandsF32.offHeap(b),
                        CellOperandsF32.offHeap(out));
    }

    private static DoubleSupplier onArrays(AdaptiveEngine engine, Workload work, float[] a, float[] b, float[] out) {
        return switch (work.operation()) {
            case "dot" -> () -> engine.dot(a, b);
            case "cosine" -> () -> engine.cosine(a, b);
            case "squared-distance" -> () -> engine.squaredDistance(a, b);
            case "sum" -> () -> engine.sum(a);
            case "norm" -> () -> engine.norm(a);
            case "min" -> () -> engine.min(a);
            case "max" -> () -> engine.max(a);
            case "argmax" -> () -> engine.argmax(a);
            case "argmin" -> () -> engine.argmin(a);
            case "softmax" -> yielding(out, () -> engine.softmax(a, out));
            case "normalize" -> yielding(out, () -> engine.normalize(a, out));
            case "scale" -> yielding(out, () -> engine.scale(a, Workload.FACTOR, out));
            case "clamp" -> yielding(out, () -> engine.clamp(a, -Workload.CLAMP_BOUND, Workload.CLAMP_BOUND, out));
            case "axpy" -> yielding(b, () -> engine.axpy(Workload.FACTOR, a, b));
            default -> yielding(out, map(engine, work, float[].class, a, b, out));
        };
    }

    private static DoubleSupplier onViews(AdaptiveEngine engine, Workload work, Floats a, Floats b, Floats out) {
        return switch (work.operation()) {
            case "dot" -> () -> engine.dot(a, b);
            case "cosine" -> () -> engine.cosine(a, b);
            case "squared-distance" -> () -> engine.squaredDistance(a, b);
            case "sum" -> () -> engine.sum(a);
            case "norm" -> () -> engine.norm(a);
            case "min" -> () -> engine.min(a);
            case "max" -> () -> engine.max(a);
            case "argmax" -> () -> (double) engine.argmax(a);
            case "argmin" -> () -> (double) engine.argmin(a);
            case "softmax" -> yielding(out, () -> engine.softmax(a, out));
            case "normalize" -> yielding(out, () -> engine.normalize(a, out));
            case "scale" -> yielding(out, () -> engine.scale(a, Workload.FACTOR, out));
            case "clamp" -> yielding(out, () -> engine.clamp(a, -Workload.CLAMP_BOUND, Workload.CLAMP_BOUND, out));
            case "axpy" -> yielding(b, () -> engine.axpy(Workload.FACTOR, a, b));
            default -> yielding(out, map(engine, work, Floats.class, a, b, out));
        };
    }

    private static <V> Runnable map(AdaptiveEngine engine, Workload work, Class<V> operand, V a, V b, V out) {
        MapOperation operation = MapOperation.named(work.operation())
                .orElseThrow(() -> new IllegalArgumentException(work.family() + " has no benchmark"));
        if (operation.inputs() == 1) {
            MapMethods.Unary<V> method = MapMethods.unary(operation, operand);
            return () -> method.apply(engine, a, out);
        }
        MapMethods.Binary<V> method = MapMethods.binary(operation, operand);
        return () -> method.apply(engine, a, b, out);
    }

    static DoubleSupplier yielding(float[] out, Runnable call) {
        return () -> {
            call.run();
            return out[out.length - 1];
        };
    }

    static DoubleSupplier yielding(Floats out, Runnable call) {
        return () -> {
            call.run();
            return out.get(out.length() - 1);
        };
    }
}
