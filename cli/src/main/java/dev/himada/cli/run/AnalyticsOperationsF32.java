// Twins: f64
package dev.himada.cli.run;

import static dev.himada.cli.run.OperationsF32.data;
import static dev.himada.cli.run.OperationsF32.into;
import static dev.himada.cli.run.OperationsF32.matrix;
import static dev.himada.cli.run.OperationsF32.onto;

import dev.himada.AttentionLayout;
import dev.himada.api.FloatMatrix;
import dev.himada.cli.run.RunOperation.Call;
import dev.himada.cli.tensor.HitTensor;
import dev.himada.cli.tensor.TensorF32;
import dev.himada.internal.Shape;
import dev.himada.ops.routine.RoutineOp;
import dev.himada.tools.terminal.CommandException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The f32 statistics, matrix rearrangements, sequence operations and attention. */
final class AnalyticsOperationsF32 {
    private AnalyticsOperationsF32() {}

    static void addTo(Map<String, RunOperation> table) {
        for (RoutineOp op : RoutineOp.values()) {
            table.put(
                    op.label(),
                    switch (op.form) {
                        case BROADCAST, WINDOWS -> RunOperation.of(2, in -> call(op, in));
                        case SELECTION -> RunOperation.of(1, in -> call(op, in), "--k");
                        case SCATTER -> RunOperation.of(1, in -> call(op, in), "--ids", "--add");
                        case GATHER -> RunOperation.of(1, in -> call(op, in), "--ids");
                        default -> RunOperation.of(1, in -> call(op, in));
                    });
        }
        table.put(
                "attention", RunOperation.of(3, AnalyticsOperationsF32::attention, "--heads", "--causal", "--lengths"));
    }

    private static Call call(RoutineOp op, RunOperands in) {
        Input first = in.first();
        return switch (op.form) {
            case FOLD -> SimpleOperationsF32.fold(op.label(), in);
            case SELECTION -> largest(first, in.options());
            case SCATTER -> scatterAdd(in);
            case GATHER -> gather(in);
            case SEQUENCE -> SimpleOperationsF32.routine(op.label(), in, List.of(first.size()), List.of(first.size()));
            case WINDOWS -> {
                int taps = in.second().size();
                if (taps == 0 || taps > first.size()) {
                    throw first.mismatch(
                            first.size() + " elements", in.second(), taps + " taps, which must be from 1 to that many");
                }
                int outputs = first.size() - taps + 1;
                yield SimpleOperationsF32.routine(op.label(), in, List.of(taps, outputs), List.of(outputs));
            }
            default -> {
                if (op.form == RoutineOp.Form.BROADCAST) {
                    in.second().requireVector(first.cols(), first, "columns");
                }
                Shape out = op.output(Shape.rows(first.rows(), first.cols()), 0);
                boolean vector = op.form == RoutineOp.Form.COLUMNS || op.form == RoutineOp.Form.ROWS;
                yield SimpleOperationsF32.routine(
                        op.label(),
                        in,
                        List.of(first.rows(), first.cols()),
                        vector ? List.of((int) out.n()) : List.of((int) out.m(), (int) out.n()));
            }
        };
    }

    private static Call largest(Input in, Modifiers options) {
        int k = options.results(in.size());
        float[] values = data(in);
        return Call.flat(in, engine -> {
            int[] indices = new int[k];
            TensorF32 found = new TensorF32(List.of(k));
            engine.largest(values, indices, found.data());
            return new HitTensor(k, indices, found);
        });
    }

    private static Call scatterAdd(RunOperands in) {
        Input rows = in.first();
        Input ids = in.file("--ids")
                .orElseThrow(() ->
                        CommandException.badInput("scatter-add needs --ids, with a row of the result for each row"));
        ids.requireVector(rows.rows(), rows, "rows");
        Optional<Input> start = in.file("--add");
        if (start.isPresent() && start.get().cols() != rows.cols()) {
            throw rows.mismatch(
                    "rows of " + rows.cols(),
                    start.get(),
                    "rows of " + start.get().cols());
        }
        int[] targets = ids.rowIds(start.map(Input::rows).orElse(Integer.MAX_VALUE));
        int count = start.map(Input::rows)
                .orElseGet(() -> IntStream.of(targets).max().orElse(-1) + 1);
        FloatMatrix values = matrix(rows);
        return Call.of(
                List.of(rows.rows(), rows.cols()),
                onto(
                        in,
                        List.of(count, rows.cols()),
                        (engine, out) -> engine.scatterAdd(values, targets, FloatMatrix.of(out, count, rows.cols()))));
    }

    private static Call gather(RunOperands in) {
        FloatMatrix table = matrix(in.first());
        int[] ids = in.file("--ids")
                .orElseThrow(() -> CommandException.badInput("gather needs --ids, with the rows to take"))
                .rowIds(table.rows());
        List<Integer> shape = List.of(ids.length, table.cols());
        return Call.of(
                shape,
                into(shape, (engine, out) -> engine.gather(table, ids, FloatMatrix.of(out, ids.length, table.cols()))));
    }

    private static Call attention(RunOperands in) {
        FloatMatrix q = matrix(in.first());
        FloatMatrix k = matrix(in.second());
        FloatMatrix v = matrix(in.files().getLast());
        int heads = in.options().heads;
        AttentionLayout plain = AttentionLayout.heads(heads);
        AttentionLayout masked = in.options().causal ? plain.causal() : plain;
        AttentionLayout layout = in.file("--lengths")
                .map(lengths -> masked.sequences(lengths.rowIds(q.rows() + 1)))
                .orElse(masked);
        // Several heads of q may share one of k and v.
        int cols = Math.multiplyExact(v.cols(), Math.max(1, q.cols() / Math.max(1, k.cols())));
        int sequences = Math.max(1, in.file("--lengths").map(Input::size).orElse(1));
        return Call.of(
                List.of(
                        (int) Math.min((long) q.rows() * heads, Integer.MAX_VALUE),
                        q.cols() / heads,
                        k.rows() / sequences),
                into(
                        List.of(q.rows(), cols),
                        (engine, out) -> engine.attention(q, k, v, layout, FloatMatrix.of(out, q.rows(), cols))));
    }
}
