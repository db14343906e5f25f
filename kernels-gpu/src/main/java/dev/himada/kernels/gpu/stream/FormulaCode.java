package dev.himada.kernels.gpu.stream;

import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.DeviceCode;
import dev.himada.kernels.gpu.driver.ComposedKernel;
import dev.himada.kernels.gpu.driver.ComposedKernel.Value;
import dev.himada.ops.language.Operator;
import dev.himada.ops.language.Step;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * All that the kernel of a formula's pass depends on, so that equal ones share a kernel. That takes the length, the columns and a mean's scale, then each array, each number, and a buffer for each {@linkplain #folds fold}. An array is a buffer and an offset, and also two
 * strides unless it is flat.
 *
 * @param flat says of each array whether its elements follow each other in the order of the pass
 */
record FormulaCode(Element element, List<Step> steps, List<Boolean> flat, int inputs, int numbers) {
    private static final int EACH = DeviceCode.constant("MAP_EACH");

    /** Returns what a step's terms are reduced by. A mean has a second sum, of scaled terms, in case the first overflows. */
    static List<Reduction.Op> folds(Step step) {
        Enum<?> op = step.op();
        return !Operator.isReduction(op)
                ? List.of()
                : op == Operator.MEAN
                        ? List.of(Reduction.Op.SUM, Reduction.Op.SUM)
                        : List.of(
                                op == Operator.MIN
                                        ? Reduction.Op.MIN
                                        : op == Operator.MAX ? Reduction.Op.MAX : Reduction.Op.SUM);
    }

    ComposedKernel compose() {
        return new Composer().compose();
    }

    /** Each place holds a value for each of a thread's elements. All loads come first and all stores last, so an output may be an input. */
    private final class Composer {
        private final ComposedKernel kernel = new ComposedKernel();
        private final Value left =
                kernel.call(ComposedKernel.Type.INT, "elements_left", kernel.parameter(ComposedKernel.Type.WIDE));
        private final Value cols = kernel.parameter(ComposedKernel.Type.WIDE);
        private final Value meanScale = kernel.parameter(ComposedKernel.Type.REAL);
        private final List<Value> rows = flat.contains(false)
                ? each(j -> kernel.call(ComposedKernel.Type.WIDE, "row_of", Value.of(j), cols))
                : List.of();
        private final Map<Integer, List<Value>> places = new HashMap<>();

        ComposedKernel compose() {
            List<List<Value>> arrays = flat.stream().map(this::pointers).toList();
            for (int number = 0; number < numbers; number++) {
                places.put(~number, Collections.nCopies(EACH, kernel.parameter(ComposedKernel.Type.REAL)));
            }
            for (int array = 0; array < inputs; array++) {
                List<Value> pointers = arrays.get(array);
                places.put(
                        array,
                        each(j -> kernel.call(
                                ComposedKernel.Type.REAL, "load_operand", pointers.get(j), Value.of(j), left)));
            }
            steps.forEach(this::take);
            for (int array = inputs; array < arrays.size(); array++) {
                for (int j = 0; j < EACH; j++) {
                    kernel.run("store_result", arrays.get(array).get(j), Value.of(j), left, at(array, j));
                }
            }
            return kernel;
        }

        private static List<Value> each(IntFunction<Value> value) {
            return IntStream.range(0, EACH).mapToObj(value).toList();
        }

        private Value at(int place, int j) {
            return Objects.requireNonNull(places.get(place)).get(j);
        }

        private List<Value> pointers(boolean isFlat) {
            Value buffer = kernel.parameter(ComposedKernel.Type.POINTER);
            Value offset = kernel.parameter(ComposedKernel.Type.WIDE);
            if (isFlat) {
                return Collections.nCopies(
                        EACH, kernel.call(ComposedKernel.Type.POINTER, "place_in_vector", buffer, offset));
            }
            Value rowStride = kernel.parameter(ComposedKernel.Type.WIDE);
            Value colStride = kernel.parameter(ComposedKernel.Type.WIDE);
            return each(j -> kernel.call(
                    ComposedKernel.Type.POINTER,
                    "place_in_matrix",
                    buffer,
                    offset,
                    rowStride,
                    colStride,
                    Value.of(j),
                    cols,
                    rows.get(j)));
        }

        private void take(Step step) {
            List<Reduction.Op> folds = folds(step);
            if (folds.isEmpty()) {
                places.put(step.to(), each(j -> apply(step.op(), at(step.x(), j), at(step.y(), j), at(step.z(), j))));
            }
            for (int fold = 0; fold < folds.size(); fold++) {
                Value op = Value.of(folds.get(fold).ordinal());
                boolean scaled = fold > 0;
                Value total = each(j -> {
                            Value x = scaled
                                    ? apply(MapOperation.MULTIPLY, at(step.x(), j), meanScale, meanScale)
                                    : at(step.x(), j);
                            return kernel.call(ComposedKernel.Type.REAL, "term_of", op, x, Value.of(j), left);
                        })
                        .stream()
                        .reduce((a, b) -> kernel.call(ComposedKernel.Type.REAL, "join_terms", op, a, b))
                        .orElseThrow();
                kernel.run("store_total", op, total, kernel.parameter(ComposedKernel.Type.POINTER));
            }
        }

        private Value apply(Enum<?> op, Value x, Value y, Value z) {
            return kernel.call(
                    ComposedKernel.Type.REAL,
                    (op instanceof MapOperation ? "step_MAP_" : "step_") + op.name(),
                    x,
                    y,
                    z);
        }
    }
}
