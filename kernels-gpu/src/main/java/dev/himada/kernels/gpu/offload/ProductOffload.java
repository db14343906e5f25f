package dev.himada.kernels.gpu.offload;

import dev.himada.api.Activation;
import dev.himada.internal.Family;
import dev.himada.internal.Views;
import dev.himada.internal.device.BatchStatistics;
import dev.himada.internal.device.Region;
import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.driver.GemmArguments;
import dev.himada.kernels.gpu.stream.GpuContext;
import dev.himada.kernels.gpu.stream.GpuKernels;
import dev.himada.ops.device.Residence;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.gemv.Gemv;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Matrix products on host operands. The right operand is uploaded once, and the others move in panels of rows. */
record ProductOffload(GpuContext gpu, Family<?> family, Element element) implements Matmul<Object> {
    @Override
    public void multiply(
            int m,
            int k,
            int n,
            Object a,
            long aOffset,
            long aRow,
            long aCol,
            Object b,
            long bOffset,
            long bRow,
            long bCol,
            Object c,
            long cOffset,
            long cRow,
            double alpha,
            double beta,
            @Nullable Object bias,
            long biasOffset,
            Activation activation) {
        HostMatrix left = HostMatrix.of(a, element, aOffset, m, k, aRow, aCol);
        HostMatrix right = HostMatrix.of(b, element, bOffset, k, n, bRow, bCol);
        Region out = Region.of(c, element, cOffset, cRow, m, n);
        Pipeline.run(gpu, family, m, Pipeline.step(element, Math.max(k, n)), common -> {
            long weights = common.upload(right.stored());
            long addend = bias == null ? 0 : common.upload(Region.vector(bias, element, biasOffset, n));
            return (stream, first, count) -> {
                long panel = stream.upload(left.rows(first, count));
                long result = beta == 0 ? stream.borrow(count * n) : stream.upload(out.rows(first, count));
                GemmArguments product = new GemmArguments(
                        (int) count, k, n, panel, left.transposed(), weights, right.transposed(), alpha, beta, result);
                GpuKernels.matmul(stream, product, addend, activation);
                stream.download(result, out.rows(first, count));
            };
        });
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
                    GpuKernels.gemv(stream, (int) count, cols, alpha, panel, vector, beta, result);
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
                    HostMatrix a = HostMatrix.of(product.a(), element);
                    HostMatrix b = HostMatrix.of(product.b(), element);
                    Region c = HostMatrix.of(product.c(), element).stored();
                    stream.forFamily(product.family().name(), element).recordTo(statistics);
                    long left = stream.upload(a.stored());
                    long right = stream.upload(b.stored());
                    long result = stream.borrow(c.rows() * c.cols());
                    int k = Views.cols(product.a());
                    GemmArguments gemm = new GemmArguments(
                            (int) c.rows(),
                            k,
                            (int) c.cols(),
                            left,
                            a.transposed(),
                            right,
                            b.transposed(),
                            1,
                            0,
                            result);
                    GpuKernels.matmul(stream, gemm, 0, Activation.NONE);
                    stream.download(result, c);
                    statistics.inFlight((int) Math.min(index + 1, inFlight));
                });
    }
}
