package dev.himada.call;

import dev.himada.api.Storage;
import dev.himada.spi.Arguments;
import dev.himada.spi.Family;
import dev.himada.spi.Grid;
import dev.himada.spi.Sizing;
import dev.himada.spi.Span;
import dev.himada.spi.Spans;
import dev.himada.spi.kernel.Rowwise;

/** Checks and dispatches the calls that work row by row. An {@code Object} operand is an array. */
public final class RowCalls {
    private final DispatchTable table;

    public RowCalls(DispatchTable table) {
        this.table = table;
    }

    public void byRow(
            Family<Rowwise<Object>> family, Object in, int inLength, Object out, int outLength, int rows, int cols) {
        Arguments.shape("in", inLength, rows, cols);
        Arguments.shape("out", outLength, rows, cols);
        apply(family, Storage.HEAP, in, 0, cols, out, 0, cols, rows, cols);
    }

    public void whole(Family<Rowwise<Object>> family, Span in, Span out) {
        long n = Spans.length(in);
        apply(family, in, n, out, n, 1, n);
    }

    public void byRow(Family<Rowwise<Object>> family, Grid in, Grid out) {
        Arguments.contiguousRows("in", in);
        Arguments.contiguousRows("out", out);
        apply(family, in, Spans.rowStride(in), out, Spans.rowStride(out), Spans.rows(in), Spans.cols(in));
    }

    private void apply(
            Family<Rowwise<Object>> family, Span in, long inStride, Span out, long outStride, int rows, long cols) {
        Arguments.outputFor("in", in, "out", out, family.element());
        Storage storage = Spans.storage(in, out);
        apply(
                family,
                storage,
                Spans.base(in, storage),
                Spans.offset(in),
                inStride,
                Spans.base(out, storage),
                Spans.offset(out),
                outStride,
                rows,
                cols);
    }

    private void apply(
            Family<Rowwise<Object>> family,
            Storage storage,
            Object in,
            long inOffset,
            long inStride,
            Object out,
            long outOffset,
            long outStride,
            int rows,
            long cols) {
        var selection = table.select(family, storage, Sizing.rowsBucket(rows, cols), rows, 1, cols);
        long start = selection.begin();
        selection.kernel.apply(in, inOffset, inStride, out, outOffset, outStride, rows, cols);
        selection.end(start, (double) rows * cols);
    }
}
