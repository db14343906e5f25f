package dev.himada.call;

import dev.himada.api.Activation;
import dev.himada.api.Storage;
import dev.himada.spi.Arguments;
import dev.himada.spi.Family;
import dev.himada.spi.Grid;
import dev.himada.spi.Sizing;
import dev.himada.spi.Span;
import dev.himada.spi.Spans;
import dev.himada.spi.kernel.Matmul;
import org.jspecify.annotations.Nullable;

/** Checks and dispatches matrix products. An {@code Object} operand is an array. */
public final class ProductCalls {
    private final DispatchTable table;

    public ProductCalls(DispatchTable table) {
        this.table = table;
    }

    /** Multiplies whole arrays, whose lengths have been checked. */
    public void dense(
            Family<Matmul<Object>> family,
            Object a,
            Object b,
            Object c,
            int m,
            int k,
            int n,
            @Nullable Object bias,
            Activation activation) {
        Arguments.distinct("c", c, "a", a, m * n);
        Arguments.distinct("c", c, "b", b, m * n);
        var selection = table.select(family, Storage.HEAP, Sizing.productBucket(m, k, n), m, k, n);
        long start = selection.begin();
        selection.kernel.multiply(m, k, n, a, 0, k, 1, b, 0, n, 1, c, 0, n, 1, 0, bias, 0, activation);
        selection.end(start, (double) m * k * n);
    }

    public void general(
            Family<Matmul<Object>> family,
            double alpha,
            Grid a,
            Grid b,
            double beta,
            Grid c,
            @Nullable Span bias,
            Activation activation) {
        Arguments.agree("a", Spans.cols(a), "columns", "b", Spans.rows(b), "rows");
        Arguments.agree("a", Spans.rows(a), "rows", "c", Spans.rows(c), "rows");
        Arguments.agree("b", Spans.cols(b), "columns", "c", Spans.cols(c), "columns");
        Arguments.writable("c", c);
        Arguments.disjoint("c", c, "a", a, family.element());
        Arguments.disjoint("c", c, "b", b, family.element());
        // Kernels write rows. A transposed output is the product of the transposes, in the other order.
        boolean flip = Spans.colStride(c) != 1;
        Grid left = flip ? b : a;
        Grid right = flip ? a : b;
        int m = flip ? Spans.cols(c) : Spans.rows(c);
        int k = Spans.cols(a);
        int n = flip ? Spans.rows(c) : Spans.cols(c);
        Storage storage = Spans.storage(a, b, c, bias == null ? c : bias);
        var selection = table.select(family, storage, Sizing.productBucket(m, k, n), m, k, n);
        long start = selection.begin();
        selection.kernel.multiply(
                m,
                k,
                n,
                Spans.base(left, storage),
                Spans.offset(left),
                stride(left, flip),
                stride(left, !flip),
                Spans.base(right, storage),
                Spans.offset(right),
                stride(right, flip),
                stride(right, !flip),
                Spans.base(c, storage),
                Spans.offset(c),
                stride(c, flip),
                alpha,
                beta,
                bias == null ? null : Spans.base(bias, storage),
                bias == null ? 0 : Spans.offset(bias),
                activation);
        selection.end(start, (double) m * k * n);
    }

    private static long stride(Grid grid, boolean ofColumns) {
        return ofColumns ? Spans.colStride(grid) : Spans.rowStride(grid);
    }
}
