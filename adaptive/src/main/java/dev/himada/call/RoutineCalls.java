package dev.himada.call;

import dev.himada.api.MatrixView;
import dev.himada.api.MemoryView;
import dev.himada.internal.Arguments;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.Views;
import dev.himada.internal.memory.Element;
import dev.himada.ops.analytics.Block;
import dev.himada.ops.analytics.Routine;
import dev.himada.ops.routine.RoutineOp;

/** Checks and dispatches the calls of statistics, matrix rearrangements and sequences. */
public final class RoutineCalls {
    private final DispatchTable table;

    public RoutineCalls(DispatchTable table) {
        this.table = table;
    }

    public double fold(RoutineOp op, Element element, MemoryView in) {
        return dispatch(op.on(element), 1, Views.length(in), in, in, Routine.NO_INDICES, in);
    }

    public void run(RoutineOp op, Element element, MemoryView in, MemoryView out) {
        run(op, element, in, in, out);
    }

    /** Makes a call whose output has a shape that follows from its inputs. */
    public void run(RoutineOp op, Element element, MemoryView in, MemoryView other, MemoryView out) {
        Block input = block("in", in);
        Block output = block("out", out);
        Shape shape = Shape.rows(input.rows(), input.cols());
        if (op == RoutineOp.CONV1D) {
            long taps = Views.length(other);
            if (taps == 0 || taps > Math.min(input.cols(), Integer.MAX_VALUE)) {
                throw new IllegalArgumentException(
                        "taps has " + taps + " elements but needs from 1 to the signal's " + input.cols());
            }
            shape = Shape.rows(taps, input.cols() - taps + 1);
        } else if (op == RoutineOp.SORT) {
            checkIndexable(in);
        } else if (op.form == RoutineOp.Form.BROADCAST) {
            Arguments.agree("row", Views.length(other), "elements", "in", input.cols(), "columns");
        }
        Shape wanted = op.output(shape, 0);
        if (output.rows() != wanted.m() || output.cols() != wanted.n()) {
            throw new IllegalArgumentException(
                    out instanceof MatrixView
                            ? "out is " + output.rows() + "x" + output.cols() + " but must be " + wanted.m() + "x"
                                    + wanted.n()
                            : "out has " + output.cols() + " elements but must have " + wanted.n());
        }
        Arguments.writable("out", out);
        if (op.worksInPlace()) {
            Arguments.inPlaceOrDisjoint("out", out, "in", in, element);
        } else {
            Arguments.disjoint("out", out, "in", in, element);
        }
        if (op.secondLength(shape) >= 0) {
            Arguments.disjoint("out", out, op == RoutineOp.CONV1D ? "taps" : "row", other, element);
        }
        dispatch(op.on(element), shape.m(), shape.n(), in, other, Routine.NO_INDICES, out);
    }

    public void scatterAdd(Element element, MatrixView in, int[] ids, MatrixView out) {
        int rows = block("in", in).rows();
        Arguments.agree(
                "in", Views.cols(in), "columns", "out", block("out", out).cols(), "columns");
        checkIds(ids, "in", rows, "out", Views.rows(out));
        Arguments.writable("out", out);
        Arguments.disjoint("out", out, "in", in, element);
        dispatch(RoutineOp.SCATTER_ADD.on(element), rows, Views.cols(in), in, in, ids, out);
    }

    public void gather(Element element, MatrixView in, int[] ids, MatrixView out) {
        int rows = block("out", out).rows();
        Arguments.agree("in", block("in", in).cols(), "columns", "out", Views.cols(out), "columns");
        checkIds(ids, "out", rows, "in", Views.rows(in));
        Arguments.writable("out", out);
        Arguments.disjoint("out", out, "in", in, element);
        dispatch(RoutineOp.GATHER.on(element), rows, Views.cols(in), in, in, ids, out);
    }

    /** Checks that each row of one matrix has an id, which names a row of another. */
    public static void checkIds(int[] ids, String matrix, int rows, String table, int tableRows) {
        Arguments.atLeast("ids", ids.length, matrix, rows, "rows");
        // A loop without a branch is vectorised.
        int signs = 0;
        for (int i = 0; i < rows; i++) {
            signs |= ids[i] | (tableRows - 1 - ids[i]);
        }
        for (int i = 0; signs < 0 && i < rows; i++) {
            if (ids[i] < 0 || ids[i] >= tableRows) {
                throw new IndexOutOfBoundsException(
                        "ids[" + i + "] is " + ids[i] + " but " + table + " has " + tableRows + " rows");
            }
        }
    }

    /** The values are a view of a whole array. */
    public int largest(Element element, MemoryView in, int[] indices, MemoryView values) {
        checkIndexable(in);
        Arguments.sameLength("indices", indices.length, "values", Views.length(values));
        Arguments.disjoint("values", values, "in", in, element);
        return (int) dispatch(RoutineOp.LARGEST.on(element), 1, Views.length(in), in, in, indices, values);
    }

    private static void checkIndexable(MemoryView in) {
        if (Views.length(in) > Integer.MAX_VALUE - 8) {
            throw new IllegalArgumentException(
                    "in has " + Views.length(in) + " elements, which is more than an array can hold");
        }
    }

    static Block block(String name, MemoryView view) {
        if (view instanceof MatrixView matrix) {
            Arguments.contiguousRows(name, matrix);
        }
        return Block.of(view);
    }

    private double dispatch(
            Family<Routine> family, long m, long n, MemoryView in, MemoryView other, int[] indices, MemoryView out) {
        var metered = table.select(family, Views.storage(in, other, out, out), m, 1, n);
        long start = metered.begin();
        double result = metered.kernel.run(Block.of(in), Block.of(other), indices, Block.of(out));
        metered.end(start, m, 1, n);
        return result;
    }
}
