package dev.himada.ops.solve;

import dev.himada.ops.analytics.Block;
import dev.himada.ops.solve.Unblocked.Triangle;

/** P·A = L·U with partial pivoting, in place. A panel's interchanges are not applied to earlier panels, so a solve applies them in turn. */
final class Lu extends PanelFactors {
    private final Block a;

    /** How far below each row its pivot was. */
    private final Block pivots;

    /** The transpose of a leaf, in which a pivot is sought along a row. */
    private final Block columns;

    /** The room has {@link #spareRows} more rows than the matrix. */
    Lu(Blas blas, Block room, int width) {
        super(blas, (int) room.cols(), width, Unblocked.LEAF);
        this.a = room.part(0, 0, n, n);
        this.pivots = room.part(n, 0, 1, n);
        this.columns = room.part(n + 1L, 0, spareRows(n) - 1, n);
    }

    static int spareRows(int n) {
        return 1 + Math.min(n, Unblocked.LEAF);
    }

    @Override
    void leaf(int from, int to) {
        Block leaf = a.part(from, from, n - from, to - from);
        Block turned = columns.part(0, 0, to - from, n - from);
        blas.transposer.copy(leaf, turned);
        blas.lu.run(turned, turned, pivots.part(0, from, 1, to - from), 0);
        blas.transposer.copy(turned, leaf);
    }

    @Override
    void update(int from, int to, int first, int end) {
        eliminate(from, to, a.part(0, first, n, end - first));
    }

    @Override
    void join(int from, int middle, int to) {
        blas.interchange(a.part(middle, from, to - middle, middle - from), pivots.part(0, middle, 1, to - middle));
    }

    private void eliminate(int from, int to, Block x) {
        Block top = x.part(from, 0, to - from, x.cols());
        blas.interchange(top, pivots.part(0, from, 1, to - from));
        blas.substitute(Triangle.UNIT_LOWER, a.part(from, from, to - from, to - from), top);
        if (to < n) {
            blas.multiply(-1, a.part(to, from, n - to, to - from), top, 1, x.part(to, 0, n - to, x.cols()));
        }
    }

    /** Returns whether U is far greater than columns of norm 1 make it on all but contrived matrices. The residual grows with it. */
    boolean grewTooMuch() {
        double limit = Math.max(8, Math.sqrt(n));
        // An element at most doubles in each step, from at most √2.
        for (int i = 3; i < n; i++) {
            if (blas.peak(a, i, i, n) > limit) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void solve(Block x) {
        for (int from = 0; from < n; from += width) {
            eliminate(from, Math.min(from + width, n), x);
        }
        blas.substitute(Triangle.UPPER, a, x);
    }
}
