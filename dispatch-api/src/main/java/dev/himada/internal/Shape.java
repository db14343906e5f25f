package dev.himada.internal;

/**
 * The size of a call. A product is m×k×n, a matrix of rows is m×1×n and a vector is 1×1×n.
 *
 * @param m the rows
 * @param k the depth of a product
 * @param n the columns, or the length
 * @param batch how many such problems one call solves, such as the heads of an attention layer
 */
public record Shape(long m, long k, long n, long batch) {
    public Shape(long m, long k, long n) {
        this(m, k, n, 1);
    }

    public static Shape vector(long n) {
        return new Shape(1, 1, n);
    }

    public static Shape rows(long rows, long cols) {
        return new Shape(rows, 1, cols);
    }

    /** Returns the quantity that a call's time is roughly proportional to. */
    public double work() {
        return (double) m * k * n * batch;
    }

    /** Returns a similar shape with about half the work, or an equal one if none is smaller. The batch shrinks first, because that leaves each problem as it is. */
    public Shape halved() {
        if (batch > 1) {
            return new Shape(m, k, n, (batch + 1) / 2);
        }
        if (m >= k && m >= n) {
            return new Shape((m + 1) / 2, k, n, batch);
        }
        return n >= k ? new Shape(m, k, (n + 1) / 2, batch) : new Shape(m, (k + 1) / 2, n, batch);
    }
}
