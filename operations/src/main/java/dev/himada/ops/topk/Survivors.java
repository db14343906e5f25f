package dev.himada.ops.topk;

import static dev.himada.ops.score.RowScores.MOST_QUERIES;

import java.lang.foreign.MemorySegment;

/**
 * What passes between {@link Bounds} and the shortlists: a threshold for each query of a group, and the pairs of a query and a row
 * of one block that reach it. A native call can pin only four arrays, so a {@link Screen} finds its rows in these two as well.
 */
public final class Survivors {
    /** The most rows and the most queries in one call of a screen. */
    static final int ROWS = 64;

    static final int CALL_QUERIES = 64;

    /** Where a screen's stored norms are in {@link #values}, after the thresholds. */
    static final int NORMS = MOST_QUERIES;

    /** Where in {@link #values} each survivor's lower and upper bound follow. */
    static final int BOUNDS = NORMS + ROWS;

    /** Where in {@link #ids} a screen finds the ordinal of the metric and the number of directions, after the ids of its rows. */
    static final int METRIC = ROWS;

    static final int DIRECTIONS = METRIC + 1;

    /** Where in {@link #ids} a screen finds the element of its scratch at which the block is to be packed, or 0 for the usual one. */
    static final int SHELF = DIRECTIONS + 1;

    /** Where in {@link #ids} each survivor's query and row follow. */
    static final int PAIRS = SHELF + 1;

    /** The most pairs that are listed at once. */
    public static final int CAPACITY = ROWS * CALL_QUERIES;

    public final int[] ids = new int[PAIRS + 2 * CAPACITY];
    public final double[] values = new double[BOUNDS + 2 * CAPACITY];
    public final MemorySegment idsSegment = MemorySegment.ofArray(ids);
    public final MemorySegment valuesSegment = MemorySegment.ofArray(values);

    int size;

    /** Returns a key below which no row can place. It is never NaN. */
    public double threshold(int query) {
        return values[query];
    }

    /** Adds a pair. A lower bound that is not known is −∞, and NaN in the place of either bound rules nothing out. */
    public void add(int query, int row, double lower, double upper) {
        ids[PAIRS + 2 * size] = query;
        ids[PAIRS + 2 * size + 1] = row;
        values[BOUNDS + 2 * size] = lower;
        values[BOUNDS + 2 * size + 1] = upper;
        size++;
    }

    void setThreshold(int query, double threshold) {
        values[query] = threshold;
    }

    int query(int survivor) {
        return ids[PAIRS + 2 * survivor];
    }

    int row(int survivor) {
        return ids[PAIRS + 2 * survivor + 1];
    }

    double lower(int survivor) {
        return values[BOUNDS + 2 * survivor];
    }

    double upper(int survivor) {
        return values[BOUNDS + 2 * survivor + 1];
    }
}
