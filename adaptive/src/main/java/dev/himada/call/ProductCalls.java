package dev.himada.call;

import dev.himada.api.Activation;
import dev.himada.api.MatrixView;
import dev.himada.api.MemoryView;
import dev.himada.api.Storage;
import dev.himada.internal.Arguments;
import dev.himada.internal.Family;
import dev.himada.internal.Views;
import dev.himada.internal.encoding.EncodedPanels;
import dev.himada.internal.memory.Panels;
import dev.himada.ops.FamiliesEncoded;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.gemv.Gemv;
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
        var selection = table.select(family, Storage.HEAP, m, k, n);
        long start = selection.begin();
        selection.kernel.multiply(m, k, n, a, 0, k, 1, b, 0, n, 1, c, 0, n, 1, 0, bias, 0, activation);
        selection.end(start, m, k, n);
    }

    public void general(
            Family<Matmul<Object>> family,
            double alpha,
            MatrixView a,
            MatrixView b,
            double beta,
            MatrixView c,
            @Nullable MemoryView bias,
            Activation activation) {
        check(family, a, Views.rows(b), Views.cols(b), c, bias);
        Arguments.disjoint("c", c, "b", b, family.element());
        // Kernels write rows. A transposed output is the product of the transposes, in the other order.
        boolean flip = Views.colStride(c) != 1;
        MatrixView left = flip ? b : a;
        MatrixView right = flip ? a : b;
        int m = flip ? Views.cols(c) : Views.rows(c);
        int k = Views.cols(a);
        int n = flip ? Views.rows(c) : Views.cols(c);
        Storage storage = Views.storage(a, b, c, bias == null ? c : bias);
        var selection = table.select(family, storage, m, k, n);
        long start = selection.begin();
        selection.kernel.multiply(
                m,
                k,
                n,
                Views.base(left, storage),
                Views.offset(left),
                stride(left, flip),
                stride(left, !flip),
                Views.base(right, storage),
                Views.offset(right),
                stride(right, flip),
                stride(right, !flip),
                Views.base(c, storage),
                Views.offset(c),
                stride(c, flip),
                alpha,
                beta,
                bias == null ? null : Views.base(bias, storage),
                bias == null ? 0 : Views.offset(bias),
                activation);
        selection.end(start, m, k, n);
    }

    /** Multiplies by k×n weights that {@link Panels} or {@link EncodedPanels} has laid out. Their storage is no part of the bucket. */
    public void packed(
            Family<Matmul<Object>> family,
            double alpha,
            MatrixView a,
            Object panels,
            int k,
            int n,
            double beta,
            MatrixView c,
            @Nullable MemoryView bias,
            Activation activation) {
        check(family, a, k, n, c, bias);
        Arguments.contiguousRows("c", c);
        int m = Views.rows(a);
        long width = Panels.width(family.element());
        EncodedPanels encoded = panels instanceof EncodedPanels narrow ? narrow : null;
        Storage storage = Views.storage(a, c, c, bias == null ? c : bias);
        var selection =
                table.select(encoded == null ? family : FamiliesEncoded.matmul(encoded.encoding()), storage, m, k, n);
        long start = selection.begin();
        selection.kernel.multiply(
                m,
                k,
                n,
                Views.base(a, storage),
                Views.offset(a),
                Views.rowStride(a),
                Views.colStride(a),
                panels,
                0,
                width,
                encoded == null ? k * width : EncodedPanels.GROUP,
                Views.base(c, storage),
                Views.offset(c),
                Views.rowStride(c),
                alpha,
                beta,
                bias == null ? null : Views.base(bias, storage),
                bias == null ? 0 : Views.offset(bias),
                activation);
        selection.end(start, m, k, n);
    }

    /** Checks {@code c = a·b} for a b of k×n, in all but its overlap with b. */
    public static void check(Family<?> family, MatrixView a, int k, int n, MatrixView c, @Nullable MemoryView bias) {
        Arguments.agree("a", Views.cols(a), "columns", "b", k, "rows");
        Arguments.agree("a", Views.rows(a), "rows", "c", Views.rows(c), "rows");
        Arguments.agree("b", n, "columns", "c", Views.cols(c), "columns");
        Arguments.writable("c", c);
        Arguments.disjoint("c", c, "a", a, family.element());
        if (bias != null) {
            Arguments.agree("bias", Views.length(bias), "elements", "c", n, "columns");
            Arguments.contiguousRows("c", c);
            Arguments.disjoint("c", c, "bias", bias, family.element());
        }
    }

    /** Multiplies a whole array, whose length has been checked, by a vector. */
    public void gemv(
            Family<Gemv<Object>> family,
            Object matrix,
            Object x,
            int xLength,
            Object y,
            int yLength,
            int rows,
            int cols) {
        Arguments.atLeast("x", xLength, "matrix", cols, "columns");
        Arguments.atLeast("y", yLength, "matrix", rows, "rows");
        Arguments.distinct("y", y, "matrix", matrix, rows);
        Arguments.distinct("y", y, "x", x, rows);
        var selection = table.select(family, Storage.HEAP, rows, 1, cols);
        long start = selection.begin();
        selection.kernel.multiply(rows, cols, matrix, 0, cols, x, 0, y, 0, 1, 0);
        selection.end(start, rows, 1, cols);
    }

    /** A transposed matrix has no rows to take dot products with, so it becomes the b of a one-row {@code matmul}. */
    public void gemv(
            Family<Gemv<Object>> family,
            Family<Matmul<Object>> matmul,
            double alpha,
            MatrixView matrix,
            MemoryView x,
            double beta,
            MemoryView y) {
        int rows = Views.rows(matrix);
        int cols = Views.cols(matrix);
        Arguments.agree("x", Views.length(x), "elements", "matrix", cols, "columns");
        Arguments.agree("y", Views.length(y), "elements", "matrix", rows, "rows");
        Arguments.writable("y", y);
        Arguments.disjoint("y", y, "matrix", matrix, family.element());
        Arguments.disjoint("y", y, "x", x, family.element());
        Storage storage = Views.storage(matrix, x, y, y);
        Object a = Views.base(matrix, storage);
        Object in = Views.base(x, storage);
        Object out = Views.base(y, storage);
        if (Views.colStride(matrix) == 1) {
            var selection = table.select(family, storage, rows, 1, cols);
            long start = selection.begin();
            selection.kernel.multiply(
                    rows,
                    cols,
                    a,
                    Views.offset(matrix),
                    Views.rowStride(matrix),
                    in,
                    Views.offset(x),
                    out,
                    Views.offset(y),
                    alpha,
                    beta);
            selection.end(start, rows, 1, cols);
        } else {
            var selection = table.select(matmul, storage, 1, cols, rows);
            long start = selection.begin();
            selection.kernel.multiply(
                    1,
                    cols,
                    rows,
                    in,
                    Views.offset(x),
                    cols,
                    1,
                    a,
                    Views.offset(matrix),
                    Views.colStride(matrix),
                    1,
                    out,
                    Views.offset(y),
                    rows,
                    alpha,
                    beta,
                    null,
                    0,
                    Activation.NONE);
            selection.end(start, 1, cols, rows);
        }
    }

    private static long stride(MatrixView matrix, boolean ofColumns) {
        return ofColumns ? Views.colStride(matrix) : Views.rowStride(matrix);
    }
}
