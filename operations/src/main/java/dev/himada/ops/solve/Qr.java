package dev.himada.ops.solve;

import dev.himada.ops.analytics.Block;
import dev.himada.ops.analytics.RoutineContext;
import dev.himada.ops.solve.Unblocked.Triangle;

/**
 * A = Q·R by Householder reflections. It works on the transpose, whose rows turn into the vectors V. The reflections of a panel are applied
 * together as I − V·T·Vᵀ, after Schreiber and Van Loan, and T is built by halves, after Elmroth and Gustavson.
 */
final class Qr extends PanelFactors {
    private static final int LEAF = 8;

    private final RoutineContext context;
    private final int m;
    private final Block v;
    private final Block r;

    /** The upper triangles T of the panels, one below another. */
    private final Block t;

    /** Takes the transpose of the matrix, and room for R. */
    Qr(Blas blas, Block transpose, Block r, int width) {
        super(blas, transpose.rows(), width, LEAF);
        this.context = blas.context;
        this.m = (int) transpose.cols();
        this.v = transpose;
        this.r = r;
        this.t = context.scratch(n, Math.min(n, width));
    }

    @Override
    void leaf(int from, int to) {
        blas.transposer.copy(v.part(from, 0, to - from, from), r.part(0, from, from, to - from));
        Block products = context.scratch(1, LEAF);
        Block triangle = t(from, to, from, to);
        for (int j = from; j < to; j++) {
            for (int i = from; i < j; i++) {
                context.set(r, i, j, context.get(v, j, i));
            }
            context.fill(v, j, j - j % width, j, 0);
            Block vector = v.part(j, j, 1, m - j);
            double tau = reflect(j, vector);
            blas.gemv(-tau, v.part(from, j, to - from, m - j), vector, 0, products);
            int k = j - from;
            if (j + 1 < to) {
                Block factors = new Block(products.memory(), k + 1L, 1, to - j - 1, 1);
                blas.multiply(1, factors, vector, 1, v.part(j + 1L, j, factors.rows(), m - j));
            }
            for (int i = 0; i < k; i++) {
                double sum = 0;
                for (int p = i; p < k; p++) {
                    sum += context.get(triangle, i, p) * context.get(products, 0, p);
                }
                context.set(triangle, i, k, sum);
            }
            context.set(triangle, k, k, tau);
        }
    }

    /** Turns a column into the vector of the reflection I − τ·v·vᵀ that clears it, and returns τ. */
    private double reflect(int j, Block vector) {
        double first = context.get(vector, 0, 0);
        double norm = Math.sqrt(blas.squares(vector, vector.cols()));
        double diagonal = context.element.round(-Math.copySign(norm, first));
        context.set(r, j, j, diagonal);
        if (norm == 0) {
            return 0;
        }
        blas.scale(vector, context.element.round(1 / (first - diagonal)));
        context.set(vector, 0, 0, 1);
        return context.element.round((diagonal - first) / diagonal);
    }

    @Override
    void update(int from, int to, int first, int end) {
        reflect(from, to, v.part(first, from, end - first, m - from), false);
    }

    /** Applies a run of reflections to each row of c. */
    private void reflect(int from, int to, Block c, boolean single) {
        Block vectors = v.part(from, from, to - from, m - from);
        Block products = context.scratch(c.rows(), to - from);
        Block factors = context.scratch(c.rows(), to - from);
        if (single) {
            blas.gemv(1, vectors, c, 0, products);
        } else {
            blas.multiplyTransposed(c, vectors, products);
        }
        blas.multiply(1, products, t(from, to, from, to), 0, factors);
        blas.multiply(-1, factors, vectors, 1, c);
    }

    @Override
    void join(int from, int middle, int to) {
        Block overlap = t(from, middle, middle, to);
        Block product = context.scratch(overlap.rows(), overlap.cols());
        blas.multiplyTransposed(
                v.part(from, middle, middle - from, m - middle),
                v.part(middle, middle, to - middle, m - middle),
                overlap);
        blas.multiply(1, t(from, middle, from, middle), overlap, 0, product);
        blas.multiply(-1, product, t(middle, to, middle, to), 0, overlap);
    }

    private Block t(int top, int bottom, int left, int right) {
        return t.part(top, left % width, bottom - top, right - left);
    }

    @Override
    public void solve(Block x) {
        boolean single = x.stride() == 1;
        Block rows = single ? new Block(x.memory(), x.offset(), m, 1, m) : context.scratch((int) x.cols(), m);
        if (!single) {
            blas.transposer.copy(x, rows);
        }
        for (int from = 0; from < n; from += width) {
            reflect(from, Math.min(from + width, n), rows.part(0, from, rows.rows(), m - from), single);
        }
        Block top = x.part(0, 0, n, x.cols());
        if (!single) {
            blas.transposer.copy(rows.part(0, 0, rows.rows(), n), top);
        }
        solveSquare(top);
    }

    @Override
    public void solveSquare(Block x) {
        blas.substitute(Triangle.UPPER, r, x);
    }
}
