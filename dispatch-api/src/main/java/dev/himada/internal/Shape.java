package dev.himada.internal;

/**
 * The size of a call. A product is m×k×n, a matrix of rows is m×1×n and a vector is 1×1×n.
 *
 * @param m the rows
 * @param k the depth of a product
 * @param n the columns, or the length
 * @param top how many rows a search keeps for each query, if that gives it a bucket of its own; otherwise 0
 */
public record Shape(long m, long k, long n, long top) {
    public Shape(long m, long k, long n) {
        this(m, k, n, 0);
    }

    public static Shape vector(long n) {
        return new Shape(1, 1, n);
    }

    public static Shape rows(long rows, long cols) {
        return new Shape(rows, 1, cols);
    }

    /** Returns the shape of a search that keeps k rows for each query. */
    public static Shape search(long queries, long cols, long candidates, long k) {
        return new Shape(queries, cols, candidates, Sizing.classOfTop(queries, k) == 0 ? 0 : k);
    }

    /** Returns the quantity that a call's time is roughly proportional to. */
    public double work() {
        return (double) m * k * n;
    }

    /** Returns a similar shape with about half the work, or an equal one if none is smaller. */
    public Shape halved() {
        if (m >= k && m >= n) {
            return new Shape((m + 1) / 2, k, n, top);
        }
        return n >= k ? new Shape(m, k, (n + 1) / 2, top) : new Shape(m, (k + 1) / 2, n, top);
    }
}
