// Twins: f64
package dev.himada.cli.run;

import static dev.himada.cli.run.OperationsF32.data;
import static dev.himada.cli.run.OperationsF32.perColumn;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Storage;
import dev.himada.cli.run.RunOperation.Call;
import dev.himada.cli.tensor.IndexTensor;
import dev.himada.cli.tensor.TensorF32;
import dev.himada.ops.map.MapOperation;
import dev.himada.tools.workload.ElementType;
import dev.himada.tools.workload.OperandsF32;
import dev.himada.tools.workload.Workload;
import java.util.List;
import java.util.Map;

/**
 * The f32 reductions, elementwise families and families of rows. It only checks their files, since their calls are those that the
 * benchmarks time.
 */
final class SimpleOperationsF32 {
    private static final float[] NONE = {};

    private SimpleOperationsF32() {}

    static void addTo(Map<String, RunOperation> table) {
        for (String name : List.of("dot", "cosine", "squared-distance")) {
            table.put(name, RunOperation.of(2, in -> fold(name, in)));
        }
        for (String name : List.of("sum", "norm", "min", "max", "argmax", "argmin")) {
            table.put(name, RunOperation.of(1, in -> fold(name, in)));
        }
        for (MapOperation map : MapOperation.published()) {
            String[] options = switch (map.label()) {
                case "clamp" -> new String[] {"--lo", "--hi"};
                case "scale", "axpy" -> new String[] {"--alpha"};
                default -> new String[0];
            };
            table.put(map.label(), RunOperation.of(map.inputs(), in -> map(map.label(), in), options));
        }
        table.put("softmax", RunOperation.of(1, in -> byRow("softmax", in)));
        table.put("normalize", RunOperation.of(1, in -> byRow("normalize", in)));
        table.put("layer-norm", RunOperation.of(1, in -> byRow("layer-norm", in), "--gain", "--shift", "--epsilon"));
        table.put("rms-norm", RunOperation.of(1, in -> byRow("rms-norm", in), "--gain", "--epsilon"));
        table.put("argmax-rows", RunOperation.of(1, in -> search("argmax-rows", in.first())));
        table.put("argmin-rows", RunOperation.of(1, in -> search("argmin-rows", in.first())));
    }

    /** Takes a file of any shape as one vector. */
    static Call fold(String name, RunOperands in) {
        Input first = in.first();
        first.requireSameSize(in.files().getLast());
        if (name.matches("(arg)?(min|max)")) {
            first.requireNotEmpty();
        }
        OperandsF32 operands = operands(name, List.of(first.size()), data(first), second(in), NONE, NONE);
        return Call.flat(first, engine -> {
            double result = run(operands, engine);
            return name.startsWith("arg") ? IndexTensor.scalar((long) result) : TensorF32.scalar((float) result);
        });
    }

    /** The result has the shape of the first file. */
    private static Call map(String name, RunOperands in) {
        Input first = in.first();
        first.requireSameShape(in.files().getLast());
        if (name.equals("clamp")) {
            in.options().requireBounds();
        }
        TensorF32 result = new TensorF32(first.shape());
        OperandsF32 operands = operands(name, List.of(first.size()), data(first), second(in), NONE, result.data());
        operands.p = (float) (name.equals("clamp") ? in.options().lo : in.options().alpha);
        operands.q = (float) in.options().hi;
        if (name.equals("axpy")) {
            System.arraycopy(operands.b, 0, operands.c, 0, operands.c.length);
        }
        return writing(List.of(first.size()), operands, result);
    }

    private static Call byRow(String name, RunOperands in) {
        Input first = in.first();
        int cols = first.tensor().cols();
        List<Integer> sides = List.of(first.tensor().rows(), cols);
        float[] gain = perColumn(in, "--gain", first, cols).orElse(NONE);
        float[] shift = perColumn(in, "--shift", first, cols).orElse(NONE);
        TensorF32 result = new TensorF32(first.shape());
        OperandsF32 operands = operands(name, sides, data(first), gain, shift, result.data());
        operands.p = (float) in.options().epsilon;
        return writing(sides, operands, result);
    }

    private static Call search(String name, Input in) {
        in.requireNotEmpty();
        List<Integer> sides = List.of(in.tensor().rows(), in.tensor().cols());
        OperandsF32 operands = operands(name, sides, data(in), NONE, NONE, NONE);
        return Call.of(sides, engine -> {
            var unused = run(operands, engine);
            return IndexTensor.of(in.shape().subList(0, Math.max(0, in.shape().size() - 1)), operands.positions);
        });
    }

    /** Returns a routine that writes a result of the given shape. */
    static Call routine(String name, RunOperands in, List<Integer> sides, List<Integer> shape) {
        TensorF32 result = new TensorF32(shape);
        return writing(sides, operands(name, sides, data(in.first()), second(in), NONE, result.data()), result);
    }

    private static float[] second(RunOperands in) {
        return in.files().size() > 1 ? data(in.second()) : NONE;
    }

    private static OperandsF32 operands(
            String name, List<Integer> sides, float[] a, float[] b, float[] extra, float[] c) {
        return new OperandsF32(new Workload(name, ElementType.F32, sides), Storage.HEAP, a, b, extra, c);
    }

    private static Call writing(List<Integer> sides, OperandsF32 operands, TensorF32 result) {
        return Call.of(sides, engine -> {
            var unused = run(operands, engine);
            return result;
        });
    }

    private static double run(OperandsF32 operands, AdaptiveEngine engine) {
        return operands.call(engine).getAsDouble();
    }
}
