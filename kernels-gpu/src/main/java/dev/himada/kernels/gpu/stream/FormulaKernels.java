package dev.himada.kernels.gpu.stream;

import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.driver.ComposedKernel;
import dev.himada.ops.formula.FormulaCall;
import dev.himada.ops.language.Operator;
import dev.himada.ops.language.Pass;
import dev.himada.ops.language.Step;
import dev.himada.ops.reduce.Reduction;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Takes a formula through its stages on a stream, with one kernel for each pass. It waits only for the results of reductions. */
public final class FormulaKernels {
    /** No sum of terms that are scaled by this can overflow. */
    private static final double MEAN_SCALE = 0x1p-64;

    private FormulaKernels() {}

    /** Takes where the array of each variable lies, by the variable's index. */
    public static void run(GpuStream stream, FormulaCall call, IntFunction<Strided> arrays) {
        for (int stage = 0; stage < call.program.stages.size(); stage++) {
            call.computeNumbers(stage);
            for (Pass pass : call.program.stages.get(stage).passes()) {
                run(stream, call, pass, arrays);
            }
        }
    }

    private static void run(GpuStream stream, FormulaCall call, Pass pass, IntFunction<Strided> arrays) {
        long rows = call.rowsOf(pass);
        long cols = call.colsOf(pass);
        List<Object> arguments = new ArrayList<>(List.of(rows * cols, cols, MEAN_SCALE));
        List<Boolean> flat = new ArrayList<>();
        for (int variable : pass.operands) {
            Strided array = arrays.apply(variable);
            flat.add((cols == 1 || array.colStride() == 1) && (rows == 1 || array.rowStride() == cols));
            arguments.addAll(List.of(array.buffer(), array.offset(), array.rowStride(), array.colStride())
                    .subList(0, flat.getLast() ? 2 : 4));
        }
        for (int node : pass.numbers) {
            arguments.add(call.values[node]);
        }
        long groups = Math.ceilDiv(rows * cols, GpuKernels.MAP_RUN);
        List<Long> totals = Stream.of(pass.steps)
                .flatMap(step -> FormulaCode.folds(step).stream())
                .map(op -> stream.borrow(groups))
                .toList();
        arguments.addAll(totals);
        if (groups > 0) {
            FormulaCode code =
                    new FormulaCode(call.element, List.of(pass.steps), flat, pass.inputs, pass.numbers.length);
            stream.launch(ComposedKernel.NAME, stream.gpu.kernel(code), groups, arguments.toArray());
        }
        if (!totals.isEmpty()) {
            reduce(stream, call, pass, totals.iterator(), groups);
        }
    }

    private static void reduce(GpuStream stream, FormulaCall call, Pass pass, Iterator<Long> totals, long groups) {
        Map<Step, List<DoubleSummaryStatistics>> parts = new HashMap<>();
        for (Step step : pass.steps) {
            for (Reduction.Op op : FormulaCode.folds(step)) {
                long buffer = totals.next();
                List<DoubleSummaryStatistics> own = parts.computeIfAbsent(step, absent -> new ArrayList<>());
                own.add(new DoubleSummaryStatistics());
                GpuKernels.fold(stream, op, buffer, buffer, groups, own.getLast());
            }
        }
        stream.await();
        parts.forEach((step, own) -> {
            double result = GpuKernels.join(FormulaCode.folds(step).getFirst(), own.getFirst());
            if (step.op() == Operator.MEAN) {
                result = mean(
                        call.element, result, own.getLast().getSum(), (double) (call.rowsOf(pass) * call.colsOf(pass)));
            }
            call.values[pass.reductions[step.to()]] = step.op() == Operator.COUNT ? result : call.element.round(result);
        });
    }

    private static double mean(Element element, double sum, double scaledSum, double items) {
        double most = Double.isFinite(scaledSum) ? element.precision().maxValue() : Double.POSITIVE_INFINITY;
        return Math.clamp(Double.isFinite(sum) ? sum / items : scaledSum / items / MEAN_SCALE, -most, most);
    }
}
