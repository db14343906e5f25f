package dev.himada.ops.gemm;

import dev.himada.internal.Parameter;
import dev.himada.internal.Variant;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Panels;
import dev.himada.internal.parallel.Loop;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.internal.parallel.Workers;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Cuts c into a grid of blocks, each a whole product that one thread does alone. Threads share nothing that is written
 * and never wait for each other, and each element is summed as it would be on one thread.
 */
final class ParallelMatmul implements Matmul<Object> {
    /** Packing a block's b costs about as much as this many more rows, and reading its a as this many more columns. */
    private static final int PACKING_ROWS = 24;

    private static final int READING_COLUMNS = 16;

    /** Starting on a row of c costs about this many multiply-adds, which only a shallow product feels. */
    private static final int STARTING_PRODUCTS = 8192;

    /** With this much work for each thread, blocks are small enough that a slow core can take fewer. Two cores lose more by packing again. */
    private static final double AMPLE_WORK = 2e8;

    /** Smaller blocks repeat no packing if b is packed already. */
    private static final double AMPLE_PREPACKED_WORK = 1.5e7;

    /** This many multiply-adds take as long as reading an element does elsewhere. */
    private static final int PRODUCTS_PER_READ = 8;

    /** Whether c is cut across its rows, its columns or as a model says, and into how many blocks for each thread. */
    static final List<Parameter> PARAMETERS = List.of(
            new Parameter("split", List.of("rows", "grid", "columns"), "grid", "grid", Variant.ALWAYS),
            new Parameter("blocks", List.of("1", "auto", "2", "4"), "auto", "auto", Variant.ALWAYS));

    private final String split;

    /** The blocks for each thread, or 0 to go by the work. */
    private final int blocksEach;

    private final Matmul<Object> serial;
    private final Workers workers;
    private final int panelWidth;
    private final boolean prepacked;
    private final int rowGranule;

    /** How many times as fast as one in f32 the product is. Reading a takes as long as ever. */
    private final int speed;

    private final ScratchPool<Call> calls = new ScratchPool<>(Call::new);

    ParallelMatmul(
            Element element,
            Matmul<Object> serial,
            boolean prepacked,
            Workers workers,
            int rowGranule,
            int speed,
            Map<String, Parameter> parameters) {
        Parameter blocks = parameters.getOrDefault("blocks", PARAMETERS.getLast());
        this.split = parameters.getOrDefault("split", PARAMETERS.getFirst()).value();
        this.blocksEach = blocks.value().equals(blocks.usual()) ? 0 : blocks.number();
        this.rowGranule = rowGranule;
        this.speed = speed;
        this.serial = serial;
        this.workers = workers;
        this.panelWidth = Panels.width(element);
        this.prepacked = prepacked;
    }

    @Override
    public void multiply(Gemm<Object> gemm) {
        if (gemm.isEmpty()) {
            return;
        }
        Call call = calls.take();
        call.gemm = gemm;
        workers.unlessBrief((double) gemm.m * gemm.k * gemm.n / PRODUCTS_PER_READ)
                .unlessConfined(gemm.a)
                .unlessConfined(gemm.b)
                .unlessConfined(gemm.c)
                .unlessConfined(gemm.bias)
                .run(call.plan(gemm.m, gemm.k, gemm.n), 1, 1, call);
        call.gemm = null;
        calls.give(call);
    }

    private final class Call implements Loop {
        @Nullable
        Gemm<Object> gemm;

        private long height;
        private long width;

        /** Chooses the grid that ends soonest, and returns the number of its blocks. */
        long plan(int m, int k, int n) {
            int threads = workers.threads();
            int blocks = blocksEach > 0
                    ? threads * blocksEach
                    : threads
                            * Math.clamp(
                                    (long) ((double) m
                                            * k
                                            * n
                                            / threads
                                            / (prepacked ? AMPLE_PREPACKED_WORK : AMPLE_WORK)),
                                    1,
                                    Math.clamp(prepacked ? threads : threads / 2, 1, Workers.PARTS_PER_THREAD));
            double best = Double.POSITIVE_INFINITY;
            for (int across = split.equals("columns") ? blocks : 1, most = split.equals("rows") ? 1 : blocks;
                    across <= most;
                    across++) {
                if (blocks % across == 0) {
                    long rows = Math.ceilDiv(m, (long) blocks / across * rowGranule) * rowGranule;
                    long columns = Math.ceilDiv(n, (long) across * panelWidth) * panelWidth;
                    double cost = (Math.min(rows, m) + PACKING_ROWS)
                            * (double) (Math.min(columns, n)
                                    + (long) READING_COLUMNS * speed
                                    + STARTING_PRODUCTS / Math.max(1, k));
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
        public void run(long part, long end) {
            Gemm<Object> whole = Objects.requireNonNull(gemm);
            long across = Math.ceilDiv(whole.n, width);
            try (Gemm<Object> block = whole.borrowPart(part / across * height, part % across * width, height, width)) {
                serial.multiply(block);
            }
        }
    }
}
