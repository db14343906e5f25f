package dev.himada.ops.analytics;

import dev.himada.api.Storage;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.search.TopKSelector;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Finds as many of the greatest elements as out has room for, and their indices. A run whose maximum cannot place is skipped. */
public final class Largest implements Routine {
    private static final int RUN = 64;
    private static final int LONG_RUN = 16 * RUN;

    private final Steps steps;
    private final Reduction<Object> max;

    public Largest(Steps steps) {
        this.steps = steps;
        this.max = steps.factory.load(Reduction.Op.MAX, steps.storage);
    }

    /** Its output is an array. Returns how many it found. */
    @Override
    public double run(Block in, Block other, int[] indices, Block out) {
        int k = (int) Math.min(out.cols(), in.cols());
        if (k == 0) {
            return 0;
        }
        Queue<TopKSelector> parts = new ConcurrentLinkedQueue<>();
        steps.share(
                in.cols(),
                1,
                Math.ceilDiv(in.cols(), steps.workers.threads()),
                (first, end) -> {
                    TopKSelector selector = new TopKSelector();
                    selector.reset((int) Math.min(k, end - first));
                    // The last run first sets a high threshold at once if the values rise.
                    long last = Math.max(first, end - Math.max(RUN, 2L * k));
                    scan(in, last, end, selector);
                    for (long at = first; at < last; at += LONG_RUN) {
                        long stop = Math.min(last, at + LONG_RUN);
                        if (mayPlace(in, at, stop, selector)) {
                            scan(in, at, stop, selector);
                        }
                    }
                    parts.add(selector);
                },
                in);
        TopKSelector all = parts.element();
        if (parts.size() > 1) {
            all = new TopKSelector();
            all.reset(k);
            parts.forEach(all::offerAll);
        }
        return all.drain(steps.element, 1, indices, out.memory().base(Storage.HEAP), 0);
    }

    private boolean mayPlace(Block in, long from, long to, TopKSelector selector) {
        Object values = steps.base(in);
        return !(max.reduce(values, in.at(0, from), values, in.at(0, from), to - from) < selector.threshold());
    }

    private void scan(Block in, long from, long to, TopKSelector selector) {
        Object values = steps.base(in);
        for (long at = from; at < to; at += RUN) {
            long end = Math.min(to, at + RUN);
            for (long i = mayPlace(in, at, end, selector) ? at : end; i < end; i++) {
                double value = steps.element.get(values, in.at(0, i));
                if (!(value < selector.threshold())) {
                    selector.offer(value, (int) i);
                }
            }
        }
    }
}
