// Twins: f64
package dev.himada.cli.run;

import static dev.himada.cli.run.OperationsF32.data;
import static dev.himada.cli.run.OperationsF32.into;
import static dev.himada.cli.run.OperationsF32.perColumn;

import dev.himada.AdaptiveEngine;
import dev.himada.cli.run.RunOperation.Call;
import dev.himada.cli.tensor.IndexTensor;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The f32 families that work along the last axis. */
final class RowOperationsF32 {
    private RowOperationsF32() {}

    static void addTo(Map<String, RunOperation> table) {
        table.put("softmax", RunOperation.of(1, in -> byRow(in.first(), AdaptiveEngine::softmax)));
        table.put("normalize", RunOperation.of(1, in -> byRow(in.first(), AdaptiveEngine::normalize)));
        table.put("layer-norm", RunOperation.of(1, RowOperationsF32::layerNorm, "--gain", "--shift", "--epsilon"));
        table.put("rms-norm", RunOperation.of(1, RowOperationsF32::rmsNorm, "--gain", "--epsilon"));
        table.put("argmax-rows", RunOperation.of(1, in -> search(in.first(), true)));
        table.put("argmin-rows", RunOperation.of(1, in -> search(in.first(), false)));
    }

    private interface ByRow {
        void apply(AdaptiveEngine engine, float[] in, float[] out, int rows, int cols);
    }

    private static Call layerNorm(RunOperands in) {
        float[] gain = vector(in, "--gain");
        float[] shift = vector(in, "--shift");
        float epsilon = (float) in.options().epsilon;
        return byRow(
                in.first(), (engine, a, out, rows, cols) -> engine.layerNorm(a, gain, shift, epsilon, out, rows, cols));
    }

    private static Call rmsNorm(RunOperands in) {
        float[] gain = vector(in, "--gain");
        float epsilon = (float) in.options().epsilon;
        return byRow(in.first(), (engine, a, out, rows, cols) -> engine.rmsNorm(a, gain, epsilon, out, rows, cols));
    }

    private static float @Nullable [] vector(RunOperands in, String option) {
        return perColumn(in, option, in.first(), in.first().tensor().cols()).orElse(null);
    }

    private static Call byRow(Input in, ByRow kernel) {
        float[] a = data(in);
        int rows = in.tensor().rows();
        int cols = in.tensor().cols();
        return Call.of(
                List.of(rows, cols), into(in.shape(), (engine, out) -> kernel.apply(engine, a, out, rows, cols)));
    }

    private static Call search(Input in, boolean greatest) {
        in.requireNotEmpty();
        float[] a = data(in);
        int cols = in.tensor().cols();
        int[] positions = new int[in.tensor().rows()];
        return Call.of(List.of(positions.length, cols), engine -> {
            if (greatest) {
                engine.argmax(a, positions, positions.length, cols);
            } else {
                engine.argmin(a, positions, positions.length, cols);
            }
            return IndexTensor.of(in.shape().subList(0, Math.max(0, in.shape().size() - 1)), positions);
        });
    }
}
