package dev.himada.ops.topk;

import dev.himada.api.Metric;
import dev.himada.internal.memory.Element;
import dev.himada.ops.score.RowBlock;
import dev.himada.ops.search.TopKSelector;
import java.util.Arrays;

/** The last stage of a search: the best k rows for each of some queries. Its selectors hold keys, of which the greater is better. */
public final class BestRows {
    /** With a greater k, so many rows place that no branch on them can be predicted. */
    public static final int LARGE_K = 1024;

    private TopKSelector[] selectors = {};
    private boolean large;
    private int queries;
    private double sign;

    /** Returns the factor that turns a score into a key, and back. */
    public static double sign(Metric metric) {
        return metric == Metric.SQUARED_DISTANCE ? -1 : 1;
    }

    /** Forgets all rows and takes a k of at least 1. Returns by how many places the selectors grew. */
    public long reset(Metric metric, int count, int k) {
        sign = sign(metric);
        queries = count;
        large = k > LARGE_K;
        if (selectors.length < count) {
            selectors = new TopKSelector[count];
            Arrays.setAll(selectors, query -> new TopKSelector());
        }
        long growth = 0;
        for (int query = 0; query < count; query++) {
            growth += selectors[query].reset(k);
        }
        return growth;
    }

    /** Makes a query pass over the rows whose keys are below a floor, unless that is −∞ or NaN. It must have no rows yet. */
    void setFloor(int query, double floor) {
        if (floor > Double.NEGATIVE_INFINITY) {
            selectors[query].setFloor(floor);
        }
    }

    /** Returns whether a query has k rows. */
    boolean filled(int query) {
        return selectors[query].filled();
    }

    /** Offers one row, and returns false if its score is too poor to place. So then is any worse one. */
    public boolean offer(int query, int id, double score) {
        TopKSelector selector = selectors[query];
        if (sign * score < selector.threshold()) {
            return false;
        }
        selector.offer(sign * score, id);
        return true;
    }

    /** Offers a block's rows to a query, whose scores are the block's row {@code slot}. */
    void offer(int query, RowBlock block, int slot) {
        TopKSelector selector = selectors[query];
        int start = slot * RowBlock.ROWS;
        int size = block.size;
        if (selector.offerLeaders(sign, block.scores, start, block.ids, size)) {
            return;
        } else if (large && Double.isFinite(selector.threshold())) {
            for (int i = 0, count = block.listReaching(slot, sign, selector.threshold()); i < count; i++) {
                selector.offer(sign * block.scores[start + block.reaching[i]], block.ids[block.reaching[i]]);
            }
            return;
        }
        int i = 0;
        // The threshold is −∞ or NaN until k scores are numbers, and any row may then place.
        for (; i < size && !(selector.threshold() > Double.NEGATIVE_INFINITY); i++) {
            selector.offer(sign * block.scores[start + i], block.ids[i]);
        }
        for (; (i = nextPlacing(block, start, i, selector.threshold(), selector.thresholdId())) < size; i++) {
            selector.offer(sign * block.scores[start + i], block.ids[i]);
        }
    }

    /** The JIT unrolls this loop because it calls nothing. It passes over NaN and lost ties without a mispredicted branch. */
    private int nextPlacing(RowBlock block, int start, int from, double threshold, int thresholdId) {
        double[] scores = block.scores;
        int size = block.size;
        for (int i = from; i < size; i++) {
            double key = sign * scores[start + i];
            if (key >= threshold && (key > threshold || block.ids[i] < thresholdId)) {
                return i;
            }
        }
        return size;
    }

    /** Offers what another thread has selected for the same queries. */
    void offerAll(BestRows other) {
        for (int query = 0; query < queries; query++) {
            selectors[query].offerAll(other.selectors[query]);
        }
    }

    /** Returns a query's k-th best key: its floor if it has fewer rows, and NaN if that is the key. */
    double kthKey(int query) {
        return selectors[query].tighten();
    }

    /**
     * Writes each query's rows, best first, and returns how many the last has.
     *
     * @param element the type of the array {@code scores}
     * @param offset where the first query's results start in both arrays
     * @param stride how far apart those of two queries start
     */
    public int drain(Element element, int[] ids, Object scores, int offset, int stride) {
        int found = 0;
        for (int query = 0; query < queries; query++) {
            found = selectors[query].drain(element, sign, ids, scores, offset + query * stride);
        }
        return found;
    }
}
