package dev.himada.ops.analytics;

import dev.himada.api.Storage;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import java.util.Arrays;

/**
 * The sums, means or variances of columns. A few rows at a time are summed in the element type, and those sums are added in
 * higher precision, so the error does not grow with the number of rows. How the matrix is cut depends on its shape alone.
 */
public final class ColumnStatistics implements Routine {
    public enum Statistic {
        SUM,
        MEAN,
        VARIANCE
    }

    private static final int RUN = 64;

    /** The sums of this many columns stay in the first-level cache. */
    private static final int STRIP = 1024;

    private static final int MOST_BANDS = 32;
    private static final int LEAST_BAND = 4 * RUN;

    private final RoutineContext context;
    private final Statistic statistic;
    private final BlockKernel sums;
    private final BlockKernel deviations;
    private final Reduction<Object> total;
    private final RescaledStatistics rescaled;
    private final ScratchPool<Totals> pool;

    public ColumnStatistics(RoutineContext context, Statistic statistic) {
        this.context = context;
        this.statistic = statistic;
        this.total = context.reduction(Reduction.Op.SUM);
        this.rescaled = new RescaledStatistics(context, statistic == Statistic.VARIANCE);
        this.pool = new ScratchPool<>(() -> new Totals(context.element));
        this.sums = context.fusedOr(BlockKernel.Op.COLUMN_SUMS, () -> composed(context, false));
        this.deviations = context.fusedOr(BlockKernel.Op.COLUMN_DEVIATIONS, () -> composed(context, true));
    }

    /** Returns a kernel made of elementwise ones. It uses the third row of its output as scratch. */
    private static BlockKernel composed(RoutineContext context, boolean centred) {
        Elementwise<Object> add = context.map(MapOperation.ADD);
        Elementwise<Object> subtract = context.map(MapOperation.SUBTRACT);
        Elementwise<Object> multiply = context.map(MapOperation.MULTIPLY);
        return (a, centre, out, pivot) -> {
            context.fill(out, 0, 0, 2 * out.stride(), 0);
            Object from = context.base(a);
            Object to = context.base(out);
            long n = a.cols();
            long spare = out.at(2, 0);
            for (int row = 0; row < a.rows(); row++) {
                if (centred) {
                    subtract.map(from, a.at(row, 0), context.base(centre), centre.offset(), to, spare, n, 0, 0);
                    add.map(to, 0, to, spare, to, 0, n, 0, 0);
                    multiply.map(to, spare, to, spare, to, spare, n, 0, 0);
                    add.map(to, out.stride(), to, spare, to, out.stride(), n, 0, 0);
                } else {
                    add.map(to, 0, from, a.at(row, 0), to, 0, n, 0, 0);
                }
            }
            return 0;
        };
    }

    @Override
    public double run(Block in, Block other, int[] indices, Block out) {
        int rows = in.rows();
        // A tall matrix shares out its rows, and a wide one its columns.
        boolean wide =
                in.cols() > (long) STRIP * context.workers.threads() && rows < LEAST_BAND * context.workers.threads();
        Workers workers = context.workersFor(in, out);
        if (wide) {
            workers.share(in.cols(), rows, STRIP, (first, end) -> strips(in, out, first, end, Workers.NONE));
        } else {
            strips(in, out, 0, in.cols(), workers);
        }
        return 0;
    }

    private void strips(Block in, Block out, long first, long end, Workers workers) {
        for (long col = first; col < end; col += STRIP) {
            long width = Math.min(end - col, STRIP);
            strip(in.part(0, col, in.rows(), width), out.part(0, col, 1, width), workers);
        }
    }

    private void strip(Block in, Block out, Workers workers) {
        int cols = (int) in.cols();
        Totals totals = sum(sums, in, in, cols, workers);
        for (int j = 0; j < cols; j++) {
            context.set(out, 0, j, statistic == Statistic.SUM ? totals.values[j] : totals.values[j] / in.rows());
        }
        pool.give(totals);
        if (statistic == Statistic.VARIANCE) {
            totals = sum(deviations, in, out, 2 * cols, workers);
            for (int j = 0; j < cols; j++) {
                context.set(out, 0, j, VectorStatistics.variance(totals.values[j], totals.values[cols + j], in.rows()));
            }
            pool.give(totals);
        }
        Object results = context.base(out);
        if (statistic != Statistic.SUM
                && !Double.isFinite(total.reduce(results, out.offset(), results, out.offset(), cols))
                && rescaled.mayOverflow(in)) {
            for (int j = 0; j < cols; j++) {
                if (!Double.isFinite(context.get(out, 0, j))) {
                    context.set(out, 0, j, rescaled.of(in.part(0, j, in.rows(), 1)));
                }
            }
        }
    }

    /** Returns the totals of a kernel's {@code count} results over all runs of rows. */
    private Totals sum(BlockKernel kernel, Block in, Block centre, int count, Workers workers) {
        long band = Math.max(LEAST_BAND, Math.ceilDiv(in.rows(), MOST_BANDS * RUN) * (long) RUN);
        Totals[] bands = new Totals[(int) Math.max(1, Math.ceilDiv(in.rows(), band))];
        workers.share(bands.length, (double) band * (double) in.cols(), 1, (first, end) -> {
            for (int i = (int) first; i < end; i++) {
                bands[i] = pool.take();
                bands[i].sum(
                        kernel, in.part(i * band, 0, Math.min(in.rows() - i * band, band), in.cols()), centre, count);
                if (first == 0 && end == bands.length && i > 0) {
                    merge(bands[0], bands[i], count);
                    bands[i] = bands[0];
                }
            }
        });
        // A thread that did every band has merged them as it went, so that it needed only two at a time.
        for (int i = 1; i < bands.length && bands[i] != bands[0]; i++) {
            merge(bands[0], bands[i], count);
        }
        return bands[0];
    }

    private void merge(Totals into, Totals band, int count) {
        for (int j = 0; j < count; j++) {
            into.values[j] += band.values[j];
        }
        pool.give(band);
    }

    /** The totals of a band of rows. Floats are added as doubles, and doubles with Kahan's compensation. */
    private static final class Totals {
        final double[] values = new double[2 * STRIP];
        private final double[] lost = new double[2 * STRIP];
        private final Memory run;

        Totals(Element element) {
            run = Memory.onHeap(element, 3 * STRIP);
        }

        void sum(BlockKernel kernel, Block band, Block centre, int count) {
            Arrays.fill(values, 0, count, 0);
            Arrays.fill(lost, 0, count, 0);
            for (int row = 0; row < band.rows(); row += RUN) {
                kernel.run(
                        band.part(row, 0, Math.min(band.rows() - row, RUN), band.cols()),
                        centre,
                        Block.dense(run, 3, band.cols()),
                        0);
                if (run.array instanceof float[] floats) {
                    for (int j = 0; j < count; j++) {
                        values[j] += floats[j];
                    }
                } else {
                    add((double[]) run.base(Storage.HEAP), count);
                }
            }
        }

        private void add(double[] terms, int count) {
            for (int j = 0; j < count; j++) {
                double term = terms[j] - lost[j];
                double total = values[j] + term;
                lost[j] = Double.isFinite(total) ? (total - values[j]) - term : 0;
                values[j] = total;
            }
        }
    }
}
