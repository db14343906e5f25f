// Twins: f64
package dev.himada.cli.run;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatMatrix;
import dev.himada.cli.tensor.Tensor;
import dev.himada.cli.tensor.TensorF32;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Lists the f32 families that {@code run} offers, and holds the helpers that their classes share. */
final class OperationsF32 {
    private OperationsF32() {}

    static Map<String, RunOperation> table() {
        Map<String, RunOperation> table = new HashMap<>();
        SimpleOperationsF32.addTo(table);
        ProductOperationsF32.addTo(table);
        ScoringOperationsF32.addTo(table);
        AnalyticsOperationsF32.addTo(table);
        return table;
    }

    /** Allocates the result at once, so that one that is too large is refused before any tuning. */
    static Function<AdaptiveEngine, Tensor> into(List<Integer> shape, BiConsumer<AdaptiveEngine, float[]> kernel) {
        TensorF32 result = new TensorF32(shape);
        return engine -> {
            kernel.accept(engine, result.data());
            return result;
        };
    }

    /** Runs a kernel on a result that starts as the file of {@code --add}, if there is one. */
    static Function<AdaptiveEngine, Tensor> onto(
            RunOperands in, List<Integer> shape, BiConsumer<AdaptiveEngine, float[]> kernel) {
        in.file("--add").ifPresent(added -> added.requireShape(shape, "the product"));
        Optional<float[]> start = in.file("--add").map(OperationsF32::data);
        return into(shape, (engine, out) -> {
            start.ifPresent(values -> System.arraycopy(values, 0, out, 0, out.length));
            kernel.accept(engine, out);
        });
    }

    static FloatMatrix matrix(Input input) {
        return FloatMatrix.of(data(input), input.rows(), input.cols());
    }

    static float[] data(Input input) {
        input.requireExact();
        return TensorF32.from(input.tensor()).data();
    }

    /** Returns the vector that an option names, which must have an element for each column of a matrix. */
    static Optional<float[]> perColumn(RunOperands in, String option, Input matrix, int cols) {
        return in.file(option).map(vector -> {
            vector.requireVector(cols, matrix, "columns");
            return data(vector);
        });
    }
}
