package dev.himada.kernels.gpu;

import dev.himada.api.Activation;
import dev.himada.ops.device.Residence;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.gemv.Gemv;
import dev.himada.spi.Family;
import dev.himada.spi.Spans;
import dev.himada.spi.device.BatchStatistics;
import dev.himada.spi.device.Region;
import dev.himada.spi.memory.Element;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Matrix products on host operands. The right-hand side goes up once, and the rest moves by panels of rows. */
record ProductOffload(Gpu gpu, Family<?> family, Element element) implements Matmul<Object> {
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
        Factor left = Factor.of(a, element, aOffset, m, k, aRow, aCol);
        Factor right = Factor.of(b, element, bOffset, k, n, bRow, bCol);
        Region out = Region.of(c, element, cOffset, cRow, m, n);
        Pipeline.run(gpu, family, m, Pipeline.step(element, Math.max(k, n)), common -> {
            long weights = common.upload(right.stored());
            long addend = bias == null ? 0 : common.upload(Region.vector(bias, element, biasOffset, n));
            return (lane, first, count) -> {
                long panel = lane.upload(left.rows(first, count));
                long result = beta == 0 ? lane.borrow(count * n) : lane.upload(out.rows(first, count));
                Gemm product = new Gemm(
                        (int) count, k, n, panel, left.transposed(), weights, right.transposed(), alpha, beta, result);
                Kernels.matmul(lane, product, addend, activation);
                lane.download(result, out.rows(first, count));
            };
        });
    }

    Gemv<Object> gemv() {
        return (rows, cols, a, aOffset, aRow, x, xOffset, y, yOffset, alpha, beta) -> {
            Region matrix = Region.of(a, element, aOffset, aRow, rows, cols);
            Pipeline.run(gpu, family, rows, Pipeline.step(element, cols), common -> {
                long vector = common.upload(Region.vector(x, element, xOffset, cols));
                return (lane, first, count) -> {
                    Region out = Region.vector(y, element, yOffset + first, count);
                    long panel = lane.upload(matrix.rows(first, count));
                    long result = beta == 0 ? lane.borrow(count) : lane.upload(out);
                    Kernels.gemv(lane, (int) count, cols, alpha, panel, vector, beta, result);
                    lane.download(result, out);
                };
            });
        };
    }

    /** Runs the products of a batch, each whole on a lane. */
    static void batch(Gpu gpu, List<Residence.Product> products, int inFlight, BatchStatistics statistics) {
        Pipeline.run(gpu, products.getFirst().family(), products.size(), 1, inFlight, _ -> (lane, index, _) -> {
            Residence.Product product = products.get((int) index);
            Element element = product.family().element();
            Factor a = Factor.of(product.a(), element);
            Factor b = Factor.of(product.b(), element);
            Region c = Factor.of(product.c(), element).stored();
            lane.serving(product.family().name(), element).tallyTo(statistics);
            long left = lane.upload(a.stored());
            long right = lane.upload(b.stored());
            long result = lane.borrow(c.rows() * c.cols());
            int k = Spans.cols(product.a());
            Gemm gemm = new Gemm(
                    (int) c.rows(), k, (int) c.cols(), left, a.transposed(), right, b.transposed(), 1, 0, result);
            Kernels.matmul(lane, gemm, 0, Activation.NONE);
            lane.download(result, c);
            statistics.inFlight((int) Math.min(index + 1, inFlight));
        });
    }
}
