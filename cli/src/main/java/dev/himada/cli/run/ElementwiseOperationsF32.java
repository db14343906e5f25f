// Twins: f64
package dev.himada.cli.run;

import static dev.himada.cli.run.OperationsF32.data;
import static dev.himada.cli.run.OperationsF32.into;

import dev.himada.cli.run.RunOperation.Call;
import dev.himada.ops.map.MapOperation;
import dev.himada.tools.workload.MapMethods;
import java.util.Map;

/** The elementwise f32 families. The result has the shape of the first file. */
final class ElementwiseOperationsF32 {
    private ElementwiseOperationsF32() {}

    static void addTo(Map<String, RunOperation> table) {
        for (MapOperation operation : MapOperation.published()) {
            if (operation.signature() == MapOperation.Signature.UNARY) {
                table.put(
                        operation.label(),
                        RunOperation.of(1, in -> map(in, MapMethods.unary(operation, float[].class))));
            } else if (operation.signature() == MapOperation.Signature.BINARY) {
                table.put(
                        operation.label(),
                        RunOperation.of(2, in -> zip(in, MapMethods.binary(operation, float[].class))));
            }
        }
        table.put("clamp", RunOperation.of(1, ElementwiseOperationsF32::clamp, "--lo", "--hi"));
        table.put("scale", RunOperation.of(1, ElementwiseOperationsF32::scale, "--alpha"));
        table.put("axpy", RunOperation.of(2, ElementwiseOperationsF32::axpy, "--alpha"));
    }

    private static Call clamp(RunOperands in) {
        Modifiers bounds = in.options();
        bounds.requireBounds();
        return map(in, (engine, a, out) -> engine.clamp(a, (float) bounds.lo, (float) bounds.hi, out));
    }

    private static Call scale(RunOperands in) {
        return map(in, (engine, a, out) -> engine.scale(a, (float) in.options().alpha, out));
    }

    private static Call axpy(RunOperands in) {
        return zip(in, (engine, x, y, out) -> {
            System.arraycopy(y, 0, out, 0, y.length);
            engine.axpy((float) in.options().alpha, x, out);
        });
    }

    private static Call map(RunOperands in, MapMethods.Unary<float[]> kernel) {
        float[] a = data(in.first());
        return Call.flat(in.first(), into(in.first().shape(), (engine, out) -> kernel.apply(engine, a, out)));
    }

    private static Call zip(RunOperands in, MapMethods.Binary<float[]> kernel) {
        in.first().requireSameShape(in.second());
        float[] b = data(in.second());
        return map(in, (engine, a, out) -> kernel.apply(engine, a, b, out));
    }
}
