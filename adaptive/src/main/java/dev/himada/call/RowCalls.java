package dev.himada.call;

import dev.himada.api.MatrixView;
import dev.himada.api.MemoryView;
import dev.himada.api.Storage;
import dev.himada.internal.Arguments;
import dev.himada.internal.Family;
import dev.himada.internal.Views;
import dev.himada.internal.memory.Element;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.search.RowSearch;
import org.jspecify.annotations.Nullable;

/** Checks and dispatches the calls that work row by row. An {@code Object} operand is an array. */
public final class RowCalls {
    private final DispatchTable table;

    public RowCalls(DispatchTable table) {
        this.table = table;
    }

    /** Runs a family on each row of an array. The caller has checked the lengths of the gain and the shift. */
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
        var metered = table.select(family, Storage.HEAP, rows, 1, cols);
        long start = metered.begin();
        metered.kernel.apply(in, 0, cols, out, 0, cols, rows, cols, gain, 0, shift, 0, epsilon);
        metered.end(start, rows, 1, cols);
    }

    public void whole(Family<Rowwise<Object>> family, MemoryView in, MemoryView out) {
        long n = Views.length(in);
        apply(family, in, n, out, n, 1, n, null, null, 0);
    }

    public void byRow(
            Family<Rowwise<Object>> family,
            MatrixView in,
            MatrixView out,
            @Nullable MemoryView gain,
            @Nullable MemoryView shift,
            double epsilon) {
        Arguments.contiguousRows("in", in);
        Arguments.contiguousRows("out", out);
        checkByColumn("gain", gain, out, family.element());
        checkByColumn("shift", shift, out, family.element());
        Arguments.epsilon(epsilon);
        apply(
                family,
                in,
                Views.rowStride(in),
                out,
                Views.rowStride(out),
                Views.rows(in),
                Views.cols(in),
                gain,
                shift,
                epsilon);
    }

    private static void checkByColumn(String name, @Nullable MemoryView vector, MatrixView out, Element element) {
        if (vector != null) {
            Arguments.agree(name, Views.length(vector), "elements", "out", Views.cols(out), "columns");
            Arguments.disjoint("out", out, name, vector, element);
        }
    }

    private void apply(
            Family<Rowwise<Object>> family,
            MemoryView in,
            long inStride,
            MemoryView out,
            long outStride,
            int rows,
            long cols,
            @Nullable MemoryView gain,
            @Nullable MemoryView shift,
            double epsilon) {
        Arguments.outputFor("in", in, "out", out, family.element());
        Storage storage = Views.storage(in, out, gain == null ? in : gain, shift == null ? in : shift);
        var metered = table.select(family, storage, rows, 1, cols);
        long start = metered.begin();
        metered.kernel.apply(
                Views.base(in, storage),
                Views.offset(in),
                inStride,
                Views.base(out, storage),
                Views.offset(out),
                outStride,
                rows,
                cols,
                gain == null ? null : Views.base(gain, storage),
                gain == null ? 0 : Views.offset(gain),
                shift == null ? null : Views.base(shift, storage),
                shift == null ? 0 : Views.offset(shift),
                epsilon);
        metered.end(start, rows, 1, cols);
    }

    public void search(Family<RowSearch<Object>> family, Object in, int length, int[] out, int rows, int cols) {
        Arguments.shape("in", length, rows, cols);
        search(family, Storage.HEAP, in, 0, cols, rows, cols, out);
    }

    public void search(Family<RowSearch<Object>> family, MatrixView in, int[] out) {
        Arguments.contiguousRows("in", in);
        Storage storage = Views.storage(in, in);
        search(
                family,
                storage,
                Views.base(in, storage),
                Views.offset(in),
                Views.rowStride(in),
                Views.rows(in),
                Views.cols(in),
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
        var metered = table.select(family, storage, rows, 1, cols);
        long start = metered.begin();
        metered.kernel.find(in, offset, stride, rows, cols, out);
        metered.end(start, rows, 1, cols);
    }
}
