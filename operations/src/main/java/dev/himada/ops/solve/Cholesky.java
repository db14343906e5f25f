package dev.himada.ops.solve;

import dev.himada.ops.analytics.Block;
import dev.himada.ops.solve.Unblocked.Triangle;

/** A = L·Lᵀ. The upper triangle of a square turns into Lᵀ, and the lower gets L, so that no product reads a transpose. */
final class Cholesky extends PanelFactors {
    /** A leaf works on whole rows, so a wider panel would hold up the threads that wait for it. */
    static final int WIDEST = 128;

    /** A square on the diagonal is updated whole once it is this small. */
    private static final int SMALL_SQUARE = 32;

    /** A multiple of the rows and the columns of every register tile. */
    private static final int WHOLE_TILES = 96;

    private final Block a;

    Cholesky(Blas blas, Block a, int width) {
        super(blas, a.rows(), width, Unblocked.LEAF);
        this.a = a;
    }

    @Override
    void leaf(int from, int to) {
        Block square = a.part(from, from, to - from, to - from);
        if (blas.cholesky.run(square, square, square, 0) < square.rows()) {
            failed = true;
        } else if (to < n) {
            Block rest = a.part(from, to, to - from, n - to);
            blas.substitute(Triangle.LOWER, square, rest);
            blas.transposer.copy(rest, a.part(to, from, n - to, to - from));
        }
    }

    @Override
    void update(int from, int to, int first, int end) {
        update(from, to, first, end, n);
    }

    /** Updates some rows from the diagonal up to a column. */
    private void update(int from, int to, int first, int end, int right) {
        if (end - first <= SMALL_SQUARE) {
            subtract(from, to, first, end, first, right);
            return;
        }
        int unit = end - first > WHOLE_TILES ? WHOLE_TILES : SMALL_SQUARE;
        int middle = first + Math.ceilDiv(end - first, 2 * unit) * unit;
        subtract(from, to, first, end, end, right);
        update(from, to, first, middle, end);
        update(from, to, middle, end, end);
    }

    private void subtract(int from, int to, int first, int end, int left, int right) {
        if (left < right) {
            blas.multiply(
                    -1,
                    a.part(first, from, end - first, to - from),
                    a.part(from, left, to - from, right - left),
                    1,
                    a.part(first, left, end - first, right - left));
        }
    }

    @Override
    void join(int from, int middle, int to) {}

    @Override
    public void solve(Block x) {
        blas.substitute(Triangle.LOWER, a, x);
        blas.substitute(Triangle.UPPER, a, x);
    }
}
