package dev.himada.ops.analytics;

import dev.himada.api.Storage;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.search.TopKSelector;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Finds as many of the greatest elements as out has room for, and their indices. The best k elements lie in the k runs with the
 * best maxima, and those runs are found in the same way. The work therefore hardly depends on ties, NaN or order.
 */
public final class Largest implements Routine {
    private static final int LONGEST_RUN = 64;
    private static final int SHORTEST_RUN = 4;

    /** Runs are short enough that there are this many for each element that is wanted. */
    private static final int RUNS_EACH = 4;

    /** A longer vector is taken in stretches, which bounds the memory for maxima. */
    private static final long STRETCH = 1 << 20;

    private final RoutineContext context;
    private final BlockKernel rowMaxima;

    public Largest(RoutineContext context) {
        this.context = context;
        this.rowMaxima = context.fusedOr(BlockKernel.Op.ROW_MAXIMA, () -> composed(context));
    }

    private static BlockKernel composed(RoutineContext context) {
        Reduction<Object> max = context.factory.load(Reduction.Op.MAX, context.storage);
        return (a, unused, out, pivot) -> {
            Object values = context.base(a);
            for (int row = 0; row < a.rows(); row++) {
                double greatest = max.reduce(values, a.at(row, 0), values, a.at(row, 0), a.cols());
                for (long i = Double.isNaN(greatest) ? 0 : a.cols(); i < a.cols(); i++) {
                    double value = context.element.get(values, a.at(row, i));
                    greatest = value > greatest || Double.isNaN(greatest) ? value : greatest;
                }
                context.set(out, 0, row, greatest);
            }
            return 0;
        };
    }

    /** Returns how many elements it found. The output must be on the heap. */
    @Override
    public double run(Block in, Block other, int[] indices, Block out) {
        int k = (int) Math.min(out.cols(), in.cols());
        if (k == 0) {
            return 0;
        }
        Queue<TopKSelector> parts = new ConcurrentLinkedQueue<>();
        long stretch = Math.max(STRETCH, (long) k * RUNS_EACH * LONGEST_RUN);
        Workers workers = context.workersFor(in);
        workers.share(in.cols(), 1, Math.ceilDiv(in.cols(), workers.threads()), (first, end) -> {
            int wanted = (int) Math.min(k, end - first);
            TopKSelector best = selector(wanted);
            for (long at = first; at < end; at += stretch) {
                select(in, (int) at, (int) Math.min(end, at + stretch), wanted, best);
            }
            parts.add(best);
        });
        TopKSelector all = parts.element();
        if (parts.size() > 1) {
            all = selector(k);
            parts.forEach(all::offerAll);
        }
        return drain(all, indices, out);
    }

    private static TopKSelector selector(int k) {
        TopKSelector selector = new TopKSelector();
        selector.reset(k);
        return selector;
    }

    private int drain(TopKSelector selector, int[] indices, Block values) {
        return selector.drain(context.element, 1, indices, values.memory().base(Storage.HEAP), 0);
    }

    /** Offers at least the best k elements of a range. */
    private void select(Block in, int from, int to, int k, TopKSelector best) {
        int length = Math.min(LONGEST_RUN, Integer.highestOneBit((to - from) / k / RUNS_EACH));
        if (length < SHORTEST_RUN) {
            // Taking the end first sets a high threshold at once if the values rise.
            int last = (int) Math.max(from, to - 2L * k);
            offer(in, last, to, Double.NaN, best);
            offer(in, from, last, Double.NaN, best);
            return;
        }
        int runs = (to - from) / length;
        Block maxima = context.scratch(1, runs);
        for (int run = 0, most = IsaKernels.PIECE / length; run < runs; run += most) {
            int count = Math.min(runs - run, most);
            Block rows = new Block(in.memory(), in.at(0, from + (long) run * length), length, count, length);
            rowMaxima.run(rows, rows, maxima.part(0, run, 1, count), 0);
        }
        TopKSelector bestRuns = selector(k);
        select(maxima, 0, runs, k, bestRuns);
        int[] order = new int[k];
        drain(bestRuns, order, maxima);
        double floor = context.get(maxima, 0, k - 1);
        for (int rank = 0; rank < k && best.admits(context.get(maxima, 0, rank), from + order[rank] * length); rank++) {
            int start = from + order[rank] * length;
            offer(in, start, start + length, floor, best);
        }
        offer(in, from + runs * length, to, floor, best);
    }

    /** Offers the elements of a range that may place. At least k elements reach the floor, unless that is NaN. */
    private void offer(Block in, int from, int to, double floor, TopKSelector best) {
        Object values = context.base(in);
        for (int i = from; i < to; i++) {
            double value = context.element.get(values, in.at(0, i));
            if (!(value < floor) && !(value < best.threshold())) {
                best.offer(value, i);
            }
        }
    }
}
