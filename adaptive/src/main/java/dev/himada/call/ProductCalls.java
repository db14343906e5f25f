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
import dev.himada.ops.gemm.Gemm;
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
        if (bias == null && activation == Activation.NONE) {
            multiplyDense(family, Storage.HEAP, m, k, n, a, 0, b, 0, c, 0);
        } else {
            multiply(
                    family,
                    Storage.HEAP,
                    Gemm.borrow(m, k, n).a(a, 0, k, 1).b(b, 0, n, 1).c(c, 0, n).finished(bias, 0, activation));
        }
    }

    private void multiplyDense(
            Family<Matmul<Object>> family,
            Storage storage,
            int m,
            int k,
            int n,
            Object a,
            long aAt,
            Object b,
            long bAt,
            Object c,
            long cAt) {
        var metered = table.select(family, storage, m, k, n);
        long start = metered.begin();
        metered.kernel.multiplyDense(m, k, n, a, aAt, b, bAt, c, cAt);
        metered.end(start, m, k, n);
    }

    /** Runs a borrowed description, and gives it back. */
    private void multiply(Family<Matmul<Object>> family, Storage storage, Gemm<Object> gemm) {
        try (gemm) {
            var metered = table.select(family, storage, gemm.m, gemm.k, gemm.n);
            long start = metered.begin();
            metered.kernel.multiply(gemm);
            metered.end(start, gemm.m, gemm.k, gemm.n);
        }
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
        Object first = Views.base(left, storage);
        Object second = Views.base(right, storage);
        Object out = Views.base(c, storage);
        if (alpha == 1
                && beta == 0
                && bias == null
                && activation == Activation.NONE
                && isDense(a)
                && isDense(b)
                && isDense(c)) {
            multiplyDense(
                    family, storage, m, k, n, first, Views.offset(a), second, Views.offset(b), out, Views.offset(c));
            return;
        }
        Gemm<Object> gemm = Gemm.borrow(m, k, n)
                .a(first, Views.offset(left), stride(left, flip), stride(left, !flip))
                .b(second, Views.offset(right), stride(right, flip), stride(right, !flip))
                .c(out, Views.offset(c), stride(c, flip))
                .scaled(alpha, beta);
        multiply(family, storage, finished(gemm, bias, activation, storage));
    }

    private static boolean isDense(MatrixView matrix) {
        return Views.colStride(matrix) == 1 && Views.rowStride(matrix) == Views.cols(matrix);
    }

    private static Gemm<Object> finished(
            Gemm<Object> gemm, @Nullable MemoryView bias, Activation activation, Storage storage) {
        return bias == null
                ? gemm.finished(null, 0, activation)
                : gemm.finished(Views.base(bias, storage), Views.offset(bias), activation);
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
        Storage storage = Views.storage(a, c, c, bias == null ? c : bias);
        Gemm<Object> gemm = finished(Gemm.borrow(Views.rows(a), k, n), bias, activation, storage)
                .a(Views.base(a, storage), Views.offset(a), Views.rowStride(a), Views.colStride(a))
                .c(Views.base(c, storage), Views.offset(c), Views.rowStride(c))
                .scaled(alpha, beta);
        long width = Panels.width(family.element());
        if (panels instanceof EncodedPanels encoded) {
            multiply(FamiliesEncoded.matmul(encoded.encoding()), storage, gemm.b(panels, 0, 0, 1));
        } else {
            multiply(family, storage, gemm.panels(panels, 0, width, k * width));
        }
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
        var metered = table.select(family, Storage.HEAP, rows, 1, cols);
        long start = metered.begin();
        metered.kernel.multiply(rows, cols, matrix, 0, cols, x, 0, y, 0, 1, 0);
        metered.end(start, rows, 1, cols);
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
            var metered = table.select(family, storage, rows, 1, cols);
            long start = metered.begin();
            metered.kernel.multiply(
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
            metered.end(start, rows, 1, cols);
        } else {
            Gemm<Object> gemm = Gemm.borrow(1, cols, rows)
                    .a(in, Views.offset(x), cols, 1)
                    .b(a, Views.offset(matrix), Views.colStride(matrix), 1)
                    .c(out, Views.offset(y), rows);
            multiply(matmul, storage, gemm.scaled(alpha, beta));
        }
    }

    private static long stride(MatrixView matrix, boolean ofColumns) {
        return ofColumns ? Views.colStride(matrix) : Views.rowStride(matrix);
    }
}
