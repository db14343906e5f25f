package dev.himada.ops.analytics;

import dev.himada.api.Storage;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import dev.himada.spi.memory.Element;
import dev.himada.spi.parallel.Partitioning;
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

    private final Steps steps;
    private final Statistic statistic;
    private final BlockKernel sums;
    private final BlockKernel deviations;

    public ColumnStatistics(Steps steps, Statistic statistic) {
        this.steps = steps;
        this.statistic = statistic;
        this.sums = steps.fusedOr(BlockKernel.Op.COLUMN_SUMS, () -> composed(steps, false));
        this.deviations = steps.fusedOr(BlockKernel.Op.COLUMN_DEVIATIONS, () -> composed(steps, true));
    }

    /** The third row of its output is scratch. */
    private static BlockKernel composed(Steps steps, boolean centred) {
        Elementwise<Object> add = steps.map(MapOperation.ADD);
        Elementwise<Object> subtract = steps.map(MapOperation.SUBTRACT);
        Elementwise<Object> multiply = steps.map(MapOperation.MULTIPLY);
        return (a, centre, out, pivot) -> {
            out.memory().segment.fill((byte) 0);
            Object from = steps.base(a);
            Object to = steps.base(out);
            long n = a.cols();
            long spare = out.at(2, 0);
            for (int row = 0; row < a.rows(); row++) {
                if (centred) {
                    subtract.map(from, a.at(row, 0), steps.base(centre), centre.offset(), to, spare, n, 0, 0);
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
                in.cols() > (long) STRIP * steps.workers.threads() && rows < LEAST_BAND * steps.workers.threads();
        Steps.Range strips = (first, end) -> {
            for (long col = first; col < end; col += STRIP) {
                long width = Math.min(end - col, STRIP);
                strip(in.part(0, col, rows, width), out.part(0, col, 1, width), !wide);
            }
        };
        if (wide) {
            steps.share(in.cols(), rows, STRIP, strips, in, out);
        } else {
            strips.run(0, in.cols());
        }
        return 0;
    }

    private void strip(Block in, Block out, boolean shared) {
        int cols = (int) in.cols();
        double[] totals = totals(sums, in, in, cols, shared);
        for (int j = 0; j < cols; j++) {
            steps.set(out, 0, j, statistic == Statistic.SUM ? totals[j] : totals[j] / in.rows());
        }
        if (statistic == Statistic.VARIANCE) {
            totals = totals(deviations, in, out, 2 * cols, shared);
            for (int j = 0; j < cols; j++) {
                steps.set(out, 0, j, VectorStatistics.variance(totals[j], totals[cols + j], in.rows()));
            }
        }
    }

    /** Returns the totals of a kernel's {@code count} results over all runs of rows. */
    private double[] totals(BlockKernel kernel, Block in, Block centre, int count, boolean shared) {
        long band = Math.max(LEAST_BAND, Math.ceilDiv(in.rows(), MOST_BANDS * RUN) * (long) RUN);
        double[][] bands = new double[Math.max(1, Partitioning.count(in.rows(), band))][count];
        Steps.Range body = (first, end) -> {
            Block run = steps.scratch(3, in.cols());
            double[] lost = new double[steps.element == Element.F64 ? count : 0];
            for (long row = first * band; row < Math.min(in.rows(), end * band); row += RUN) {
                kernel.run(in.part(row, 0, Math.min(in.rows() - row, RUN), in.cols()), centre, run, 0);
                if (row % band == 0) {
                    Arrays.fill(lost, 0);
                }
                add(bands[(int) (row / band)], lost, run.memory().base(Storage.HEAP));
            }
        };
        if (shared) {
            steps.share(bands.length, (double) band * (double) in.cols(), 1, body, in, centre);
        } else {
            body.run(0, bands.length);
        }
        double[] totals = bands[0];
        for (int i = 1; i < bands.length; i++) {
            for (int j = 0; j < count; j++) {
                totals[j] += bands[i][j];
            }
        }
        return totals;
    }

    /** Floats are added as doubles, and doubles with Kahan's compensation. */
    private static void add(double[] totals, double[] lost, Object terms) {
        if (terms instanceof float[] floats) {
            for (int j = 0; j < totals.length; j++) {
                totals[j] += floats[j];
            }
            return;
        }
        double[] doubles = (double[]) terms;
        for (int j = 0; j < totals.length; j++) {
            double term = doubles[j] - lost[j];
            double total = totals[j] + term;
            lost[j] = Double.isFinite(total) ? (total - totals[j]) - term : 0;
            totals[j] = total;
        }
    }
}
