package dev.himada.ops.analytics;

import static dev.himada.ops.base.IsaKernels.PIECE;

import dev.himada.internal.parallel.ScratchPool;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.reduce.ReductionFamily;

/** The mean and the variance of a vector. The variance takes a second pass, about the mean, so that nothing cancels. */
public final class VectorStatistics implements Routine {
    /** The deviations of this many elements stay in the first-level cache while they are summed. */
    private static final int RUN = 2048;

    private final RoutineContext context;
    private final boolean variance;
    private final Reduction<Object> total;
    private final Reduction<Object> max;
    private final Reduction<Object> min;
    private final Reduction<Object> sum;
    private final Reduction<Object> dot;
    private final Elementwise<Object> shift;
    private final RescaledStatistics rescaled;
    private final ScratchPool<Block> runs;

    public VectorStatistics(RoutineContext context, boolean variance) {
        this.context = context;
        this.variance = variance;
        this.rescaled = new RescaledStatistics(context, variance);
        this.runs = new ScratchPool<>(() -> context.scratch(1, RUN));
        this.total = ReductionFamily.kernel(context.factory, Reduction.Op.SUM, context.storage, context.workers);
        this.max = context.reduction(Reduction.Op.MAX);
        this.min = context.reduction(Reduction.Op.MIN);
        this.sum = context.reduction(Reduction.Op.SUM);
        this.dot = context.reduction(Reduction.Op.DOT);
        this.shift = context.map(MapOperation.SHIFT);
    }

    @Override
    public double run(Block in, Block other, int[] indices, Block out) {
        long n = in.cols();
        Object values = context.base(in);
        double mean = context.element.round(total.reduce(values, in.offset(), values, in.offset(), n) / (double) n);
        double result = variance && Double.isFinite(mean) ? variance(in, mean) : mean;
        return Double.isFinite(result) || n == 0 ? result : notFinite(in);
    }

    /** Handles a result that is not finite. If the least and greatest elements are finite, a sum overflowed, so it is rescaled. */
    private double notFinite(Block in) {
        Object values = context.base(in);
        double high = 0;
        double low = 0;
        for (long at = 0; at < in.cols() && !Double.isNaN(high); at += RUN) {
            long count = Math.min(in.cols() - at, RUN);
            high = Math.max(high, max.reduce(values, in.at(0, at), values, in.at(0, at), count));
            low = Math.min(low, min.reduce(values, in.at(0, at), values, in.at(0, at), count));
        }
        return Double.isFinite(high + low) ? rescaled.of(in) : variance ? Double.NaN : high + low;
    }

    private double variance(Block in, double mean) {
        long n = in.cols();
        Object values = context.base(in);
        int pieces = (int) Math.ceilDiv(n, PIECE);
        double[] sums = new double[pieces];
        double[] squares = new double[pieces];
        context.workersFor(in).share(n, 1, PIECE, (first, end) -> {
            Block run = runs.take();
            Object deviations = context.base(run);
            for (long at = first; at < end; at += RUN) {
                long count = Math.min(end - at, RUN);
                shift.map(values, in.at(0, at), values, in.at(0, at), deviations, 0, count, -mean, 0);
                sums[(int) (at / PIECE)] += sum.reduce(deviations, 0, deviations, 0, count);
                squares[(int) (at / PIECE)] += dot.reduce(deviations, 0, deviations, 0, count);
            }
            runs.give(run);
        });
        return context.element.round(variance(pairwise(sums, 0, pieces), pairwise(squares, 0, pieces), n));
    }

    /** Returns the variance from the sums of deviations and of their squares. The first corrects for the error of the centre. */
    static double variance(double sum, double squares, long n) {
        return Math.max(0, squares - sum * (sum / (double) n)) / (double) n;
    }

    private static double pairwise(double[] terms, int from, int count) {
        return count == 1
                ? terms[from]
                : pairwise(terms, from, count / 2) + pairwise(terms, from + count / 2, count - count / 2);
    }
}
