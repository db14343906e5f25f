package dev.himada.kernels.gpu;

import dev.himada.api.Activation;
import dev.himada.api.Metric;
import dev.himada.ops.device.Residence;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.gemv.Gemv;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.score.Scorer;
import dev.himada.ops.search.Search;
import dev.himada.spi.Family;
import dev.himada.spi.device.BatchStatistics;
import dev.himada.spi.device.BufferPool;
import dev.himada.spi.device.DeviceFailure;
import dev.himada.spi.device.Region;
import dev.himada.spi.memory.Element;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Resident buffers on a GPU. Their operations queue on one lane, and wait only when they have a result to give. */
final class GpuResidence implements Residence {
    /** A longer queue is waited for, since each command in it holds events and scratch memory. */
    private static final int LONGEST_BACKLOG = 64;

    private static final int BATCH_LANES = 8;

    /** The most scores that a top-k holds at once. */
    private static final int SCORES = 1 << 24;

    /** So many scores are not worth asking the driver how much memory it has left. */
    private static final int FEW_SCORES = 1 << 20;

    private final Gpu gpu;

    /** A failure that no operation has thrown, and that the next operation must tell of. */
    private @Nullable DeviceFailure untold;

    GpuResidence(Gpu gpu) {
        this.gpu = gpu;
    }

    @Override
    public String name() {
        return gpu.driver.hardware().name();
    }

    @SuppressWarnings("unchecked") // allocate() made it.
    private static BufferPool.Lease<Long> lease(Buffer buffer) {
        return (BufferPool.Lease<Long>) buffer.memory();
    }

    private static long at(Buffer buffer) {
        return lease(buffer).memory();
    }

    private <T> T on(String family, Element element, Function<Lane, T> work) {
        return gpu.exclusively(() -> {
            DeviceFailure earlier = untold;
            untold = null;
            if (earlier != null) {
                throw earlier;
            }
            Lane lane = gpu.lane(0).serving(family, element);
            try {
                if (lane.backlog() > LONGEST_BACKLOG) {
                    lane.finish();
                }
                return work.apply(lane);
            } catch (RuntimeException | Error e) {
                if (!(e instanceof DeviceFailure failure) || failure.outOfMemory()) {
                    finishEarlier(lane);
                }
                lane.abandon();
                throw e;
            }
        });
    }

    /** Earlier operations were queued soundly, so they are still counted, and a failure of theirs is still told. */
    private void finishEarlier(Lane lane) {
        try {
            lane.settle();
        } catch (DeviceFailure e) {
            untold = e;
        }
    }

    private void queue(String family, Element element, Consumer<Lane> work) {
        on(family, element, lane -> {
            work.accept(lane);
            return lane;
        });
    }

    private void queue(Family<?> family, Consumer<Lane> work) {
        queue(family.name(), family.element(), work);
    }

    @Override
    public Buffer allocate(Element element, int rows, int cols) {
        long bytes = Buffer.bytes(element, rows, cols);
        return new Buffer(gpu.exclusively(() -> gpu.buffers.take(bytes)), element, rows, cols);
    }

    @Override
    public void release(Buffer buffer) {
        try {
            gpu.exclusively(() -> {
                try {
                    // The pool may hand the memory to another lane.
                    synchronize();
                } catch (DeviceFailure e) {
                    untold = e;
                }
                gpu.buffers.give(lease(buffer));
                return buffer;
            });
        } catch (DeviceFailure e) {
            // Closing the device has freed it.
        }
    }

    @Override
    public void clear(Buffer buffer) {
        if (buffer.bytes() > 0) {
            queue("resident", buffer.element(), lane -> lane.clear(at(buffer), buffer.bytes()));
        }
    }

    @Override
    public void copy(Buffer from, Buffer to) {
        if (from.bytes() > 0 && at(from) != at(to)) {
            queue(
                    "resident",
                    from.element(),
                    lane -> lane.delegate("copy", stream -> gpu.driver.copy(stream, at(from), at(to), from.bytes())));
        }
    }

    @Override
    public void write(Region from, Buffer to) {
        queue("resident", to.element(), lane -> lane.upload(from, at(to)));
    }

    @Override
    public void read(Buffer from, Region to) {
        queue("resident", from.element(), lane -> {
            for (long start = 0; start < from.bytes(); start += Gpu.PIECE_BYTES) {
                long offset = start;
                long bytes = Math.min(Gpu.PIECE_BYTES, from.bytes() - start);
                lane.download(at(from), offset, bytes, pinned -> to.copyFrom(pinned, offset, gpu.workers));
                lane.finish();
            }
        });
    }

    @Override
    public void map(Family<Elementwise<Object>> family, Buffer a, Buffer b, Buffer out, double p, double q) {
        MapOperation op = (MapOperation) Support.operation(family);
        queue(family, lane -> Kernels.map(lane, op, at(a), at(b), at(out), a.length(), p, q));
    }

    @Override
    public double reduce(Family<Reduction<Object>> family, Buffer a, Buffer b) {
        double[] result = {0};
        queue(family, lane -> {
            Reduction.Op op = (Reduction.Op) Support.operation(family);
            Kernels.fold(lane, op, at(a), at(b), a.length(), value -> result[0] = value);
            lane.finish();
        });
        return result[0];
    }

    @Override
    public long find(Family<Search<Object>> family, Buffer a) {
        Extreme extreme = new Extreme((Search.Op) Support.operation(family));
        queue(family, lane -> {
            extreme.search(lane, at(a), 0, a.length());
            lane.finish();
        });
        return extreme.position();
    }

    @Override
    public void softmax(Family<Rowwise<Object>> family, Buffer in, Buffer out) {
        queue(family, lane -> Kernels.softmax(lane, at(in), at(out), in.rows(), in.cols()));
    }

    @Override
    public void gemv(Family<Gemv<Object>> family, Buffer matrix, Buffer x, Buffer y) {
        queue(family, lane -> Kernels.gemv(lane, matrix.rows(), matrix.cols(), 1, at(matrix), at(x), 0, at(y)));
    }

    @Override
    public void matmul(
            Family<Matmul<Object>> family,
            double alpha,
            Buffer a,
            Buffer b,
            double beta,
            Buffer c,
            @Nullable Buffer bias,
            Activation activation) {
        Gemm product = new Gemm(a.rows(), a.cols(), b.cols(), at(a), false, at(b), false, alpha, beta, at(c));
        queue(family, lane -> Kernels.matmul(lane, product, bias == null ? 0 : at(bias), activation));
    }

    @Override
    public void score(Family<Scorer> family, Buffer queries, Buffer corpus, Buffer scores) {
        Kernels.Rows rows = new Kernels.Rows(at(corpus), false, 0, corpus.rows(), corpus.cols(), 0);
        Metric metric = (Metric) Support.operation(family);
        queue(family, lane -> Kernels.score(lane, metric, at(queries), queries.rows(), rows, at(scores)));
    }

    @Override
    public int top(Family<Scorer> family, Buffer queries, Buffer corpus, int k, int[] ids, Object scores) {
        int wanted = Math.min(k, corpus.rows());
        if (wanted == 0 || queries.rows() == 0) {
            return 0;
        }
        Metric metric = (Metric) Support.operation(family);
        Ranking ranking = new Ranking(family.element(), metric, queries.rows(), wanted, null, null);
        long all = (long) queries.rows() * corpus.rows();
        // Picking from a block may take twice its memory again.
        long held = all <= FEW_SCORES
                ? all
                : Math.min(SCORES, freeBytes() / 4 / family.element().bytes());
        long step = Math.max(1, held / queries.rows());
        queue(family, lane -> {
            for (long first = 0; first < corpus.rows(); first += step) {
                int count = (int) Math.min(step, corpus.rows() - first);
                long block = lane.borrow((long) count * queries.rows());
                Kernels.Rows rows = new Kernels.Rows(at(corpus), false, first, count, corpus.cols(), 0);
                Kernels.score(lane, metric, at(queries), queries.rows(), rows, block);
                ranking.rank(lane, block, (int) first, count);
                lane.finish();
            }
        });
        return ranking.drain(k, ids, scores);
    }

    @Override
    public void synchronize() {
        queue("resident", Element.F32, Lane::finish);
    }

    @Override
    public int lanes() {
        return BATCH_LANES;
    }

    @Override
    public long freeBytes() {
        return gpu.exclusively(() -> gpu.buffers.available(gpu.driver.freeBytes()));
    }

    @Override
    public void run(List<Product> products, int inFlight, BatchStatistics statistics) {
        ProductOffload.batch(gpu, products, inFlight, statistics);
    }
}
