package dev.himada.kernels.gpu.offload;

import dev.himada.api.MatrixView;
import dev.himada.internal.Family;
import dev.himada.internal.Views;
import dev.himada.internal.device.BatchStatistics;
import dev.himada.internal.device.Region;
import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.stream.GpuContext;
import dev.himada.kernels.gpu.stream.GpuKernels;
import dev.himada.kernels.gpu.stream.GpuStream;
import dev.himada.ops.device.Residence;
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.gemm.HostMatrix;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.gemv.Gemv;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Matrix products on host operands. The right operand is uploaded once, and the others move in panels of rows. */
record ProductOffload(GpuContext gpu, Family<?> family, Element element, GpuForm form) implements Matmul<Object> {
    @Override
    public void multiply(Gemm<Object> gemm) {
        Pipeline.run(gpu, family, gemm.m, Pipeline.step(element, Math.max(gemm.k, gemm.n)), common -> {
            long b = common.upload(HostMatrix.b(gemm, element).stored());
            Long bias = gemm.bias == null
                    ? null
                    : common.upload(Region.vector(gemm.bias, element, gemm.biasOffset, gemm.n));
            return (stream, first, count) ->
                    queue(stream, form, gemm.block(first, 0, 0, count, gemm.k, gemm.n), b, bias);
        });
    }

    /** Queues a product whose b and bias are on the device already. */
    private static void queue(GpuStream stream, GpuForm form, Gemm<Object> host, long b, @Nullable Long bias) {
        HostMatrix left = HostMatrix.a(host, stream.element());
        Region out = HostMatrix.c(host, stream.element()).stored();
        long a = stream.upload(left.stored());
        long c = host.beta == 0 ? stream.borrow((long) host.m * host.n) : stream.upload(out);
        Gemm<Long> product = Gemm.dense(host.m, host.k, host.n, a, b, c);
        if (left.transposed()) {
            product.a(a, 0, 1, host.m);
        }
        if (host.bCol != 1) {
            product.b(b, 0, 1, host.k);
        }
        form.matmul(stream, product.scaled(host.alpha, host.beta).finished(bias, 0, host.activation));
        stream.download(c, out);
    }

    Gemv<Object> gemv() {
        return (rows, cols, a, aOffset, aRow, x, xOffset, y, yOffset, alpha, beta) -> {
            Region matrix = Region.of(a, element, aOffset, aRow, rows, cols);
            Pipeline.run(gpu, family, rows, Pipeline.step(element, cols), common -> {
                long vector = common.upload(Region.vector(x, element, xOffset, cols));
                return (stream, first, count) -> {
                    Region out = Region.vector(y, element, yOffset + first, count);
                    long panel = stream.upload(matrix.rows(first, count));
                    long result = beta == 0 ? stream.borrow(count) : stream.upload(out);
                    GpuKernels.gemv(
                            stream,
                            Gemm.dense((int) count, cols, 1, panel, vector, result)
                                    .scaled(alpha, beta));
                    stream.download(result, out);
                };
            });
        };
    }

    /** Runs the products of a batch, each whole on a stream. */
    static void batch(GpuContext gpu, List<Residence.Product> products, int inFlight, BatchStatistics statistics) {
        Pipeline.run(
                gpu, products.getFirst().family(), products.size(), 1, inFlight, unused -> (stream, index, one) -> {
                    Residence.Product product = products.get((int) index);
                    Element element = product.family().element();
                    stream.forFamily(product.family().name(), element).recordTo(statistics);
                    try (Gemm<Object> gemm = describe(product.a(), product.b(), product.c())) {
                        queue(
                                stream,
                                GpuForm.USUAL,
                                gemm,
                                stream.upload(HostMatrix.b(gemm, element).stored()),
                                null);
                    }
                    statistics.inFlight((int) Math.min(index + 1, inFlight));
                });
    }

    private static Gemm<Object> describe(MatrixView a, MatrixView b, MatrixView c) {
        return Gemm.borrow(Views.rows(a), Views.cols(a), Views.cols(b))
                .a(Views.memory(a), Views.offset(a), Views.rowStride(a), Views.colStride(a))
                .b(Views.memory(b), Views.offset(b), Views.rowStride(b), Views.colStride(b))
                .c(Views.memory(c), Views.offset(c), Views.rowStride(c));
    }
}
