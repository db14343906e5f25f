package dev.himada.ops.solve;

import dev.himada.internal.parallel.Workers;
import java.util.stream.IntStream;

/**
 * The blocking that Cholesky, LU and QR share. A panel of columns is factored by halving it, and then applied to all later columns. One
 * thread looks ahead and factors the next panel, while the others still apply this one.
 */
abstract class PanelFactors implements Factors {
    /** The fewest columns that a thread updates at once, since each update packs the panel again. */
    private static final int LEAST_UPDATE = 96;

    final Blas blas;
    final int n;
    final int width;
    private final int leaf;

    /** Set by a leaf that cannot go on. */
    volatile boolean failed;

    PanelFactors(Blas blas, int n, int width, int leaf) {
        this.blas = blas;
        this.n = n;
        this.width = width;
        this.leaf = leaf;
    }

    /** Factors a few columns that are up to date. */
    abstract void leaf(int from, int to);

    /** Applies some factored columns to later ones. */
    abstract void update(int from, int to, int first, int end);

    /** Joins two neighbouring runs of factored columns, so that they can be applied as one. */
    abstract void join(int from, int middle, int to);

    final void factor() {
        Workers workers = blas.context.workers;
        panel(0, Math.min(width, n));
        for (int start = 0; start + width < n && !failed; start += width) {
            int from = start;
            int to = start + width;
            int ahead = Math.min(to + width, n);
            if (workers.threads() == 1 || ahead == n) {
                update(from, to, to, n);
                panel(to, ahead);
                continue;
            }
            int[] edges = edges(to, ahead, workers.threads());
            workers.run(edges.length - 1, 1, 1, (part, end) -> {
                update(from, to, edges[(int) part], edges[(int) end]);
                if (part == 0) {
                    panel(to, ahead);
                }
            });
        }
    }

    /** Cuts the later columns into the next panel and ever smaller parts, so that the threads end together. */
    private int[] edges(int first, int ahead, int threads) {
        IntStream.Builder edges = IntStream.builder().add(first);
        for (int at = ahead;
                at < n;
                at += Math.max(LEAST_UPDATE, (n - at) / (2 * threads) / LEAST_UPDATE * LEAST_UPDATE)) {
            edges.add(at);
        }
        return edges.add(n).build().toArray();
    }

    private void panel(int from, int to) {
        if (to - from <= leaf) {
            leaf(from, to);
            return;
        }
        int middle = from + Math.ceilDiv(to - from, 2 * leaf) * leaf;
        panel(from, middle);
        if (!failed) {
            update(from, middle, middle, to);
            panel(middle, to);
            join(from, middle, to);
        }
    }
}
