package dev.himada.ops.gemm;

import dev.himada.api.Activation;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Panels;
import dev.himada.internal.parallel.ParallelCall;
import dev.himada.internal.parallel.Partitioning;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.internal.parallel.Workers;
import org.jspecify.annotations.Nullable;

/**
 * Cuts c into a grid of blocks, each a whole product that one thread does alone. Threads share nothing that is written
 * and never wait for each other, and each element is summed as it would be on one thread.
 */
final class ParallelMatmul implements Matmul<Object> {
    /** Every tile's height divides this, or nearly does. */
    static final int ROW_GRANULE = 6;

    /** Packing a block's b costs about as much as this many more rows, and reading its a as this many more columns. */
    private static final int PACKING_ROWS = 24;

    private static final int READING_COLUMNS = 16;

    /** With this much work for each thread, blocks are small enough that a slow core can take fewer. Two cores lose more by packing again. */
    private static final double AMPLE_WORK = 2e8;

    /** Smaller blocks repeat no packing if b is packed already. */
    private static final double AMPLE_PREPACKED_WORK = 1.5e7;

    private final Matmul<Object> serial;
    private final Workers workers;
    private final int panelWidth;
    private final boolean prepacked;
    private final int rowGranule;

    /** How many times as fast as one in f32 the product is. Reading a takes as long as ever. */
    private final int speed;

    private final ScratchPool<Call> calls = new ScratchPool<>(Call::new);

    ParallelMatmul(
            Element element, Matmul<Object> serial, boolean prepacked, Workers workers, int rowGranule, int speed) {
        this.rowGranule = rowGranule;
        this.speed = speed;
        this.serial = serial;
        this.workers = workers;
        this.panelWidth = Panels.width(element);
        this.prepacked = prepacked;
    }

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
        if (m == 0 || n == 0) {
            return;
        }
        Call call = calls.take();
        call.operands(a, aOffset, b, bOffset, c, cOffset);
        call.m = m;
        call.k = k;
        call.n = n;
        call.aRow = aRow;
        call.aCol = aCol;
        call.bRow = bRow;
        call.bCol = bCol;
        call.cRow = cRow;
        call.alpha = alpha;
        call.beta = beta;
        call.bias = bias;
        call.biasOffset = biasOffset;
        call.activation = activation;
        call.share(workers, call.plan(), 1, Partitioning.confined(bias));
        call.bias = null;
        calls.give(call);
    }

    private final class Call extends ParallelCall {
        int m;
        int k;
        int n;
        long aRow;
        long aCol;
        long bRow;
        long bCol;
        long cRow;
        double alpha;
        double beta;

        @Nullable
        Object bias;

        long biasOffset;
        Activation activation = Activation.NONE;
        private long height;
        private long width;

        /** Chooses the grid that ends soonest, and returns the number of its blocks. */
        long plan() {
            int threads = workers.threads();
            int blocks = threads
                    * Math.clamp(
                            (long) ((double) m * k * n / threads / (prepacked ? AMPLE_PREPACKED_WORK : AMPLE_WORK)),
                            1,
                            Math.clamp(prepacked ? threads : threads / 2, 1, Partitioning.PER_THREAD));
            double best = Double.POSITIVE_INFINITY;
            for (int across = 1; across <= blocks; across++) {
                if (blocks % across == 0) {
                    long rows = Math.ceilDiv(m, (long) blocks / across * rowGranule) * rowGranule;
                    long columns = Math.ceilDiv(n, (long) across * panelWidth) * panelWidth;
                    double cost = (Math.min(rows, m) + PACKING_ROWS)
                            * (double) (Math.min(columns, n) + (long) READING_COLUMNS * speed);
                    if (cost < best) {
                        best = cost;
                        height = rows;
                        width = columns;
                    }
                }
            }
            return Math.ceilDiv(m, height) * Math.ceilDiv(n, width);
        }

        @Override
        protected void run(int part, long first, long count) {
            long across = Math.ceilDiv(n, width);
            long i = part / across * height;
            long j = part % across * width;
            serial.multiply(
                    (int) Math.min(m - i, height),
                    k,
                    (int) Math.min(n - j, width),
                    a,
                    aOffset + i * aRow,
                    aRow,
                    aCol,
                    b,
                    bOffset + (prepacked ? j / panelWidth : j) * bCol,
                    bRow,
                    bCol,
                    out,
                    outOffset + i * cRow + j,
                    cRow,
                    alpha,
                    beta,
                    bias,
                    biasOffset + j,
                    activation);
        }
    }
}
