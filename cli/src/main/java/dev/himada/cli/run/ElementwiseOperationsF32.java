package dev.himada.cli.run;

import static dev.himada.cli.run.OperationsF32.data;
import static dev.himada.cli.run.OperationsF32.into;

import dev.himada.AdaptiveEngine;
import dev.himada.cli.run.Operation.Call;
import java.util.Map;

/** The elementwise f32 families. The result has the shape of the first file. */
final class ElementwiseOperationsF32 {
    private ElementwiseOperationsF32() {}

    static void addTo(Map<String, Operation> table) {
        table.put("add", binary(AdaptiveEngine::add));
        table.put("subtract", binary(AdaptiveEngine::subtract));
        table.put("multiply", binary(AdaptiveEngine::multiply));
        table.put("divide", binary(AdaptiveEngine::divide));
        table.put("relu", unary(AdaptiveEngine::relu));
        table.put("abs", unary(AdaptiveEngine::abs));
        table.put("negate", unary(AdaptiveEngine::negate));
        table.put("sqrt", unary(AdaptiveEngine::sqrt));
        table.put("exp", unary(AdaptiveEngine::exp));
        table.put("sigmoid", unary(AdaptiveEngine::sigmoid));
        table.put("tanh", unary(AdaptiveEngine::tanh));
        table.put("clamp", Operation.of(1, ElementwiseOperationsF32::clamp, "--lo", "--hi"));
        table.put("scale", Operation.of(1, ElementwiseOperationsF32::scale, "--alpha"));
        table.put("axpy", Operation.of(2, ElementwiseOperationsF32::axpy, "--alpha"));
    }

    private interface Unary {
        void apply(AdaptiveEngine engine, float[] in, float[] out);
    }

    private interface Binary {
        void apply(AdaptiveEngine engine, float[] a, float[] b, float[] out);
    }

    private static Operation unary(Unary kernel) {
        return Operation.of(1, in -> map(in, kernel));
    }

    private static Operation binary(Binary kernel) {
        return Operation.of(2, in -> zip(in, kernel));
    }

    private static Call clamp(Operands in) {
        Modifiers bounds = in.options();
        bounds.requireBounds();
        return map(in, (engine, a, out) -> engine.clamp(a, (float) bounds.lo, (float) bounds.hi, out));
    }

    private static Call scale(Operands in) {
        return map(in, (engine, a, out) -> engine.scale(a, (float) in.options().alpha, out));
    }

    private static Call axpy(Operands in) {
        return zip(in, (engine, x, y, out) -> {
            System.arraycopy(y, 0, out, 0, y.length);
            engine.axpy((float) in.options().alpha, x, out);
        });
    }

    private static Call map(Operands in, Unary kernel) {
        float[] a = data(in.first());
        return Call.flat(in.first(), into(in.first().shape(), (engine, out) -> kernel.apply(engine, a, out)));
    }

    private static Call zip(Operands in, Binary kernel) {
        in.first().requireSameShape(in.second());
        float[] b = data(in.second());
        return map(in, (engine, a, out) -> kernel.apply(engine, a, b, out));
    }
}
