package dev.himada.ops.analytics;

import static dev.himada.ops.base.IsaKernels.PIECE;

import dev.himada.internal.check.PreciseSum;
import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;

/**
 * Running sums. Each short run is summed from its own start, and then raised by the total before it, which is kept as the sum
 * of a high and a low number. The error therefore does not grow with the length, and the runs can be shared among threads.
 */
public final class CumulativeSum implements Routine {
    /** The length of a run. */
    static final int RUN = 64;

    private final RoutineContext context;
    private final BlockKernel runningSums;
    private final BlockKernel addBases;

    public CumulativeSum(RoutineContext context) {
        this.context = context;
        this.runningSums = context.fusedOr(BlockKernel.Op.RUNNING_SUMS, () -> (a, b, out, pivot) -> {
            double sum = 0;
            for (int i = 0; i < a.cols(); i++) {
                sum = context.element.round((i % RUN == 0 ? 0 : sum) + context.get(a, 0, i));
                context.set(out, 0, i, sum);
            }
            return 0;
        });
        this.addBases = context.fusedOr(BlockKernel.Op.ADD_BASES, () -> {
            Elementwise<Object> shift = context.map(MapOperation.SHIFT);
            return (a, bases, out, pivot) -> {
                Object to = context.base(out);
                for (int i = 0; i < a.cols(); i += RUN) {
                    for (int part = 1; part >= 0; part--) {
                        long at = out.at(0, i);
                        shift.map(
                                to,
                                at,
                                to,
                                at,
                                to,
                                at,
                                Math.min(a.cols() - i, RUN),
                                context.get(bases, i / RUN, part),
                                0);
                    }
                }
                return 0;
            };
        });
    }

    @Override
    public double run(Block in, Block other, int[] indices, Block out) {
        Workers workers = context.workersFor(in, out);
        // Each thread takes one piece through both passes at a time, so that it stays in that thread's cache.
        long most = (long) PIECE * workers.threads();
        Block bases = context.scratch((int) Math.ceilDiv(Math.min(in.cols(), most), RUN), 2);
        double[] total = new double[2];
        for (long start = 0; start < in.cols(); start += most) {
            long n = Math.min(in.cols() - start, most);
            Block from = in.part(0, start, 1, n);
            Block to = out.part(0, start, 1, n);
            workers.run(n, PIECE, PIECE, (first, end) -> apply(runningSums, from, bases, to, first, end));
            chain(to, bases, total);
            workers.run(n, PIECE, PIECE, (first, end) -> apply(addBases, from, bases, to, first, end));
        }
        return 0;
    }

    private static void apply(BlockKernel kernel, Block from, Block bases, Block to, long first, long end) {
        long n = end - first;
        Block pairs = bases.part(first / RUN, 0, Math.ceilDiv(n, RUN), 2);
        kernel.run(from.part(0, first, 1, n), pairs, to.part(0, first, 1, n), 0);
    }

    /** Gives each run the total before it. The high part is the last result of the run before, so sums of positive terms never fall. */
    private void chain(Block sums, Block bases, double[] total) {
        Element element = context.element;
        double high = total[0];
        double low = total[1];
        for (long run = 0; run * RUN < sums.cols(); run++) {
            context.set(bases, run, 0, high);
            context.set(bases, run, 1, low);
            double term = element.round(low + context.get(sums, 0, Math.min(sums.cols(), (run + 1) * RUN) - 1));
            double next = element.round(high + term);
            low = Double.isFinite(next) ? element.round(PreciseSum.sumError(high, term, next)) : 0;
            high = next;
        }
        total[0] = high;
        total[1] = low;
    }
}
