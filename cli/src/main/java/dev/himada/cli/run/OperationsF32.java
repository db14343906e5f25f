package dev.himada.cli.run;

import static java.util.Map.entry;

import dev.himada.AdaptiveEngine;
import dev.himada.cli.run.Operation.Call;
import dev.himada.cli.tensor.Tensor;
import dev.himada.cli.tensor.TensorF32;
import dev.himada.cli.tensor.TensorI64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The f32 families that {@code run} offers. A family of a form that is already here needs only its line. */
final class OperationsF32 {
    static final Map<String, Operation> TABLE = Map.ofEntries(
            entry("dot", pair(AdaptiveEngine::dot)),
            entry("sum", reduction(AdaptiveEngine::sum)),
            entry("min", extreme(AdaptiveEngine::min)),
            entry("max", extreme(AdaptiveEngine::max)),
            entry("argmax", index(AdaptiveEngine::argmax)),
            entry("softmax", Operation.of(OperationsF32::softmax)),
            entry("clamp", new Operation(1, Set.of("--lo", "--hi"), OperationsF32::clamp)),
            entry("matmul", Operation.ofTwo(OperationsF32::matmul)));

    private OperationsF32() {}

    private interface OfOne {
        float apply(AdaptiveEngine engine, float[] a);
    }

    private interface OfTwo {
        float apply(AdaptiveEngine engine, float[] a, float[] b);
    }

    private interface Index {
        int apply(AdaptiveEngine engine, float[] a);
    }

    private static Operation pair(OfTwo kernel) {
        return Operation.ofTwo((a, b) -> {
            a.requireSameSize(b);
            return flat(a, engine -> TensorF32.scalar(kernel.apply(engine, data(a), data(b))));
        });
    }

    private static Operation reduction(OfOne kernel) {
        return Operation.of(a -> flat(a, engine -> TensorF32.scalar(kernel.apply(engine, data(a)))));
    }

    private static Operation extreme(OfOne kernel) {
        return Operation.of(a -> {
            a.requireNotEmpty();
            return flat(a, engine -> TensorF32.scalar(kernel.apply(engine, data(a))));
        });
    }

    private static Operation index(Index kernel) {
        return Operation.of(a -> {
            a.requireNotEmpty();
            return flat(a, engine -> TensorI64.scalar(kernel.apply(engine, data(a))));
        });
    }

    private static Call softmax(Input in) {
        Tensor x = in.tensor();
        return new Call(
                List.of(x.rows(), x.cols()),
                into(x.shape(), (engine, out) -> engine.softmax(data(in), out, x.rows(), x.cols())));
    }

    private static Call clamp(List<Input> inputs, Scalars bounds) {
        bounds.requireBounds();
        Input in = inputs.getFirst();
        return flat(
                in,
                into(
                        in.tensor().shape(),
                        (engine, out) -> engine.clamp(data(in), (float) bounds.lo, (float) bounds.hi, out)));
    }

    private static Call matmul(Input a, Input b) {
        a.requireProduct(b);
        int m = a.tensor().shape().getFirst();
        int k = a.tensor().cols();
        int n = b.tensor().cols();
        return new Call(
                List.of(m, k, n), into(List.of(m, n), (engine, c) -> engine.matmul(data(a), data(b), c, m, k, n)));
    }

    private static Call flat(Input in, Function<AdaptiveEngine, Tensor> body) {
        return new Call(List.of(in.tensor().size()), body);
    }

    /** Allocates the result at once, so that one that is too large is refused before any tuning. */
    private static Function<AdaptiveEngine, Tensor> into(
            List<Integer> shape, BiConsumer<AdaptiveEngine, float[]> kernel) {
        TensorF32 result = new TensorF32(shape);
        return engine -> {
            kernel.accept(engine, result.data());
            return result;
        };
    }

    private static float[] data(Input input) {
        return TensorF32.from(input.tensor()).data();
    }
}
