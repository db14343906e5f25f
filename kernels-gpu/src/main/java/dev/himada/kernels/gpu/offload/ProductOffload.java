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
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.gemv.Gemv;
import java.util.List;

/** Matrix products on host operands. The right operand is uploaded once, and the others move in panels of rows. */
record ProductOffload(GpuContext gpu, Family<?> family, Element element) implements Matmul<Object> {
    @Override
    public void multiply(Gemm<Object> gemm) {
        HostMatrix left = HostMatrix.of(gemm.a, element, gemm.aOffset, gemm.m, gemm.k, gemm.aRow, gemm.aCol);
        HostMatrix right = HostMatrix.of(gemm.b, element, gemm.bOffset, gemm.k, gemm.n, gemm.bRow, gemm.bCol);
        Region out = Region.of(gemm.c, element, gemm.cOffset, gemm.cRow, gemm.m, gemm.n);
        Pipeline.run(gpu, family, gemm.m, Pipeline.step(element, Math.max(gemm.k, gemm.n)), common -> {
            long weights = common.upload(right.stored());
            long addend =
                    gemm.bias == null ? 0 : common.upload(Region.vector(gemm.bias, element, gemm.biasOffset, gemm.n));
            return (stream, first, count) -> {
                long panel = stream.upload(left.rows(first, count));
                long result = gemm.beta == 0 ? stream.borrow(count * gemm.n) : stream.upload(out.rows(first, count));
                GemmArguments product = new GemmArguments(
                        (int) count,
                        gemm.k,
                        gemm.n,
                        panel,
                        left.transposed(),
                        weights,
                        right.transposed(),
                        gemm.alpha,
                        gemm.beta,
                        result);
                GpuKernels.matmul(stream, product, addend, gemm.activation);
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
