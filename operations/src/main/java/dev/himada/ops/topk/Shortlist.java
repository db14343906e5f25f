package dev.himada.ops.topk;

import dev.himada.ops.search.TopKSelector;
import java.util.Arrays;

/**
 * The second stage of a search, for one query: a threshold, and the rows that reach it but have not been scored. The threshold is the
 * k-th best lower bound or the k-th best score, whichever is higher. It only rises, so the later a row is scored, the likelier it is
 * to have been ruled out.
 */
final class Shortlist {
    /** The best k lower bounds. */
    private final TopKSelector lowerBounds = new TopKSelector();

    private int[] ids = {};
    private double[] upperBounds = {};
    private int k;
    private int size;

    /** How many rows make the list full. */
    private int limit;

    private double threshold;

    /** Returns the limit that a list starts with. */
    static int firstLimit(int k) {
        return Math.toIntExact(4L * k + 64);
    }

    /** Empties the list, and returns by how many places it grew. */
    int reset(int wanted) {
        k = wanted;
        size = 0;
        threshold = Double.NEGATIVE_INFINITY;
        return lowerBounds.reset(k) + setLimit(firstLimit(k));
    }

    /** Sets how many rows make the list full, and returns by how many places it grew. */
    int setLimit(int rows) {
        limit = rows;
        int growth = Math.max(0, limit - ids.length);
        if (growth > 0) {
            ids = Arrays.copyOf(ids, limit);
            upperBounds = Arrays.copyOf(upperBounds, limit);
        }
        return growth;
    }

    int limit() {
        return limit;
    }

    int size() {
        return size;
    }

    int[] ids() {
        return ids;
    }

    double threshold() {
        return threshold;
    }

    /** Takes a key that k rows are known to reach, or NaN. */
    void raise(double key) {
        if (key > threshold) {
            threshold = key;
        }
    }

    /** Adds a row to a list that is not full. Returns whether it has the bound of the row before, as a copy of that would. */
    boolean add(int id, double lower, double upper) {
        if (lower > threshold) {
            raise(k == 1 ? lower : kthLowerBound(id, lower));
        }
        ids[size] = id;
        upperBounds[size++] = upper;
        return size > 1 && Double.compare(upper, upperBounds[size - 2]) == 0;
    }

    private double kthLowerBound(int id, double lower) {
        lowerBounds.offer(lower, id);
        return lowerBounds.threshold();
    }

    /** Drops the rows that the threshold has passed since they were added, and returns how many are left. */
    int prune() {
        raise(lowerBounds.tighten());
        int kept = 0;
        for (int i = 0; i < size; i++) {
            ids[kept] = ids[i];
            upperBounds[kept] = upperBounds[i];
            kept += upperBounds[i] < threshold ? 0 : 1;
        }
        size = kept;
        return kept;
    }

    /** Moves the k rows with the best upper bounds to the end of a list that has at least k. The selector is scratch. */
    void moveLeadersLast(TopKSelector leaders) {
        leaders.reset(k);
        for (int i = 0; i < size; i++) {
            if (!(upperBounds[i] < leaders.threshold())) {
                leaders.offer(upperBounds[i], i);
            }
        }
        double cut = leaders.tighten();
        int end = size;
        for (int i = size - 1; i >= 0; i--) {
            if (upperBounds[i] > cut || (!(upperBounds[i] < cut) && i <= leaders.thresholdId())) {
                swap(i, --end);
            }
        }
    }

    private void swap(int i, int j) {
        int id = ids[i];
        double upper = upperBounds[i];
        ids[i] = ids[j];
        upperBounds[i] = upperBounds[j];
        ids[j] = id;
        upperBounds[j] = upper;
    }

    /** Forgets the last rows, which have been scored. */
    void removeLast(int count) {
        size -= count;
    }
}
