// Twins: f64
package dev.himada.cli.run;

import static dev.himada.cli.run.OperationsF32.data;

import dev.himada.AdaptiveEngine;
import dev.himada.cli.run.RunOperation.Call;
import dev.himada.cli.tensor.IndexTensor;
import dev.himada.cli.tensor.Tensor;
import dev.himada.cli.tensor.TensorF32;
import java.util.Map;

/** The f32 reductions and searches. They take a file of any shape as one vector. */
final class VectorOperationsF32 {
    private VectorOperationsF32() {}

    static void addTo(Map<String, RunOperation> table) {
        table.put("dot", pair(AdaptiveEngine::dot));
        table.put("cosine", pair(AdaptiveEngine::cosine));
        table.put("squared-distance", pair(AdaptiveEngine::squaredDistance));
        table.put("sum", reduction((engine, a) -> TensorF32.scalar(engine.sum(a))));
        table.put("norm", reduction((engine, a) -> TensorF32.scalar(engine.norm(a))));
        table.put("min", extreme((engine, a) -> TensorF32.scalar(engine.min(a))));
        table.put("max", extreme((engine, a) -> TensorF32.scalar(engine.max(a))));
        table.put("argmax", extreme((engine, a) -> IndexTensor.scalar(engine.argmax(a))));
        table.put("argmin", extreme((engine, a) -> IndexTensor.scalar(engine.argmin(a))));
    }

    private interface OfOne {
        Tensor apply(AdaptiveEngine engine, float[] a);
    }

    private interface OfTwo {
        float apply(AdaptiveEngine engine, float[] a, float[] b);
    }

    private static RunOperation pair(OfTwo kernel) {
        return RunOperation.of(2, in -> {
            in.first().requireSameSize(in.second());
            float[] a = data(in.first());
            float[] b = data(in.second());
            return Call.flat(in.first(), engine -> TensorF32.scalar(kernel.apply(engine, a, b)));
        });
    }

    private static RunOperation reduction(OfOne kernel) {
        return RunOperation.of(1, in -> call(in.first(), kernel));
    }

    private static RunOperation extreme(OfOne kernel) {
        return RunOperation.of(1, in -> {
            in.first().requireNotEmpty();
            return call(in.first(), kernel);
        });
    }

    private static Call call(Input in, OfOne kernel) {
        float[] a = data(in);
        return Call.flat(in, engine -> kernel.apply(engine, a));
    }
}
