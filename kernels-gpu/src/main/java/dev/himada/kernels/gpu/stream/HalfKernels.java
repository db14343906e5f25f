package dev.himada.kernels.gpu.stream;

import dev.himada.api.Activation;
import dev.himada.api.Encoding;
import dev.himada.api.Metric;
import dev.himada.kernels.gpu.driver.VendorBlas;
import dev.himada.ops.gemm.Gemm;

/** Launches the kernels of {@code halves.cl}, and the products around which they work. */
public final class HalfKernels {

    private HalfKernels() {}

    static int stored(Encoding encoding) {
        return encoding == Encoding.BF16 ? 3 : 2;
    }

    public static void narrow(GpuStream stream, Encoding encoding, long floats, long halves, long length) {
        stream.launch("narrow", Math.ceilDiv(length, GpuKernels.MAP_RUN), stored(encoding), floats, halves, length);
    }

    /** Widens the elements from {@code first} on, and returns the buffer of floats. */
    public static long widen(GpuStream stream, Encoding encoding, long halves, long first, long floats, long length) {
        stream.launch("widen", Math.ceilDiv(length, GpuKernels.GROUP), stored(encoding), halves, first, floats, length);
        return floats;
    }

    /** Multiplies halves into floats, with an alpha of 1, a beta of 0 and an a that is not transposed. It may change the description. */
    public static void matmul(GpuStream stream, Encoding encoding, Gemm<Long> p) {
        VendorBlas blas = GpuKernels.vendor(stream, p);
        if (blas != null && blas.multipliesHalves(encoding)) {
            stream.launchVendor(blas.name() + "-gemm", handle -> {
                Long bias = p.activation == Activation.NONE ? p.bias : null;
                if (bias != null && blas.gemmWithBias(handle, encoding, p, bias)) {
                    p.finished(null, 0, Activation.NONE);
                } else {
                    blas.gemm(handle, encoding, p, false);
                }
            });
            GpuKernels.activate(stream, p);
            return;
        }
        long left = (long) p.m * p.k;
        long right = (long) p.k * p.n;
        long a = widen(stream, encoding, p.a, 0, stream.borrow(left), left);
        long b = widen(stream, encoding, (Long) p.b, p.bOffset, stream.borrow(right), right);
        GpuKernels.matmul(stream, p.a(a, 0, p.k, 1).b(b, 0, p.bRow, p.bCol));
    }

    /** Does the same into halves, which are rounded once, after the bias and the activation. */
    public static void matmul(GpuStream stream, Encoding encoding, Gemm<Long> p, Encoding result) {
        long floats = stream.borrow((long) p.m * p.n);
        matmul(stream, encoding, Gemm.dense(p.m, p.k, p.n, p.a, (Long) p.b, floats));
        long halves = p.c;
        GpuKernels.activate(stream, p.c(floats, 0, p.n), 1, 0, 0, stored(result), halves);
    }

    /** Writes a row of {@code rows.count()} scores for each query. */
    static void score(
            GpuStream stream,
            Encoding encoding,
            Metric metric,
            long queries,
            int count,
            GpuKernels.Rows rows,
            long out) {
        matmul(stream, encoding, rows.products(queries, count, out));
        if (metric != Metric.DOT) {
            long querySquares = squares(stream, encoding, queries, 0, count, rows.cols());
            long rowSquares = squares(stream, encoding, rows.buffer(), rows.first(), rows.count(), rows.cols());
            long length = (long) count * rows.count();
            stream.launch(
                    "finish_scores",
                    Math.ceilDiv(length, GpuKernels.GROUP),
                    GpuKernels.operation(metric),
                    out,
                    length,
                    rows.count(),
                    querySquares,
                    rowSquares,
                    stored(encoding),
                    queries,
                    rows.buffer(),
                    rows.first(),
                    rows.cols());
        }
    }

    private static long squares(GpuStream stream, Encoding encoding, long halves, long first, int rows, int cols) {
        int team = GpuKernels.team(cols, GpuKernels.SCORE_SHARE);
        long out = stream.borrow(rows);
        stream.launch(
                "half_squares",
                Math.ceilDiv(rows, GpuKernels.GROUP / team),
                stored(encoding),
                halves,
                first,
                rows,
                cols,
                team,
                out);
        return out;
    }
}
