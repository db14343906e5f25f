package dev.himada.call;

import dev.himada.api.Storage;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.search.RowSearch;
import dev.himada.spi.Arguments;
import dev.himada.spi.Family;
import dev.himada.spi.Grid;
import dev.himada.spi.Span;
import dev.himada.spi.Spans;
import dev.himada.spi.memory.Element;
import org.jspecify.annotations.Nullable;

/** Checks and dispatches the calls that work row by row. An {@code Object} operand is an array. */
public final class RowCalls {
    private final DispatchTable table;

    public RowCalls(DispatchTable table) {
        this.table = table;
    }

    /** The lengths of the gain and the shift have been checked. */
    public void byRow(
            Family<Rowwise<Object>> family,
            Object in,
            int inLength,
            Object out,
            int outLength,
            int rows,
            int cols,
            @Nullable Object gain,
            @Nullable Object shift,
            double epsilon) {
        Arguments.shape("in", inLength, rows, cols);
        Arguments.shape("out", outLength, rows, cols);
        Arguments.distinct("out", out, "gain", gain, outLength);
        Arguments.distinct("out", out, "shift", shift, outLength);
        Arguments.epsilon(epsilon);
        var selection = table.select(family, Storage.HEAP, rows, 1, cols);
        long start = selection.begin();
        selection.kernel.apply(in, 0, cols, out, 0, cols, rows, cols, gain, 0, shift, 0, epsilon);
        selection.end(start, rows, 1, cols);
    }

    public void whole(Family<Rowwise<Object>> family, Span in, Span out) {
        long n = Spans.length(in);
        apply(family, in, n, out, n, 1, n, null, null, 0);
    }

    public void byRow(
            Family<Rowwise<Object>> family,
            Grid in,
            Grid out,
            @Nullable Span gain,
            @Nullable Span shift,
            double epsilon) {
        Arguments.contiguousRows("in", in);
        Arguments.contiguousRows("out", out);
        checkByColumn("gain", gain, out, family.element());
        checkByColumn("shift", shift, out, family.element());
        Arguments.epsilon(epsilon);
        apply(
                family,
                in,
                Spans.rowStride(in),
                out,
                Spans.rowStride(out),
                Spans.rows(in),
                Spans.cols(in),
                gain,
                shift,
                epsilon);
    }

    private static void checkByColumn(String name, @Nullable Span vector, Grid out, Element element) {
        if (vector != null) {
            Arguments.agree(name, Spans.length(vector), "elements", "out", Spans.cols(out), "columns");
            Arguments.disjoint("out", out, name, vector, element);
        }
    }

    private void apply(
            Family<Rowwise<Object>> family,
            Span in,
            long inStride,
            Span out,
            long outStride,
            int rows,
            long cols,
            @Nullable Span gain,
            @Nullable Span shift,
            double epsilon) {
        Arguments.outputFor("in", in, "out", out, family.element());
        Storage storage = Spans.storage(in, out, gain == null ? in : gain, shift == null ? in : shift);
        var selection = table.select(family, storage, rows, 1, cols);
        long start = selection.begin();
        selection.kernel.apply(
                Spans.base(in, storage),
                Spans.offset(in),
                inStride,
                Spans.base(out, storage),
                Spans.offset(out),
                outStride,
                rows,
                cols,
                gain == null ? null : Spans.base(gain, storage),
                gain == null ? 0 : Spans.offset(gain),
                shift == null ? null : Spans.base(shift, storage),
                shift == null ? 0 : Spans.offset(shift),
                epsilon);
        selection.end(start, rows, 1, cols);
    }

    public void search(Family<RowSearch<Object>> family, Object in, int length, int[] out, int rows, int cols) {
        Arguments.shape("in", length, rows, cols);
        search(family, Storage.HEAP, in, 0, cols, rows, cols, out);
    }

    public void search(Family<RowSearch<Object>> family, Grid in, int[] out) {
        Arguments.contiguousRows("in", in);
        Storage storage = Spans.storage(in, in);
        search(
                family,
                storage,
                Spans.base(in, storage),
                Spans.offset(in),
                Spans.rowStride(in),
                Spans.rows(in),
                Spans.cols(in),
                out);
    }

    private void search(
            Family<RowSearch<Object>> family,
            Storage storage,
            Object in,
            long offset,
            long stride,
            int rows,
            int cols,
            int[] out) {
        Arguments.atLeast("out", out.length, "in", rows, "rows");
        Arguments.notEmpty("each row", cols);
        var selection = table.select(family, storage, rows, 1, cols);
        long start = selection.begin();
        selection.kernel.find(in, offset, stride, rows, cols, out);
        selection.end(start, rows, 1, cols);
    }
}
