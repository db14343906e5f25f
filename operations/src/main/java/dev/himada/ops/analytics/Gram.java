package dev.himada.ops.analytics;

import dev.himada.api.Activation;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.gemm.MatmulFamily;
import dev.himada.ops.gemm.Tiles;
import dev.himada.spi.parallel.Partitioning;

/** The product aᵀ·a. Its upper triangle is multiplied a panel of columns at a time, and then mirrored. */
public final class Gram implements Routine {
    /** The rows of a that are transposed at a time. It is the usual depth of a product, and so part of the deterministic order. */
    private static final int DEPTH = 256;

    private final Steps steps;
    private final Matmul<Object> matmul;
    private final Transposer transposer;

    /** The columns of a panel. Half of each square on the diagonal is computed in vain, so it is no wider than the tiles need. */
    private final int panel;

    public Gram(Steps steps) {
        this.steps = steps;
        this.matmul = MatmulFamily.kernel(steps.factory, steps.storage);
        this.transposer = new Transposer(steps);
        int columns = steps.factory.load(Tiles.Op.MATMUL, steps.storage).columns();
        this.panel = Math.ceilDiv(48, columns) * columns;
    }

    @Override
    public double run(Block in, Block other, int[] indices, Block out) {
        int panels = Partitioning.count(in.cols(), panel);
        int parts = Math.max(1, Math.min(steps.workers.threads(), panels));
        // The work up to a column grows with its square.
        steps.share(
                parts,
                1,
                1,
                (first, end) -> columns(in, out, edge(first, parts, panels, in), edge(end, parts, panels, in)),
                in,
                out);
        return 0;
    }

    private int edge(long part, int parts, int panels, Block in) {
        return (int) Math.min(in.cols(), Math.round(panels * Math.sqrt((double) part / parts)) * panel);
    }

    private void columns(Block in, Block out, int from, int to) {
        Block left = steps.scratch(from < to ? to : 0, Math.min(in.rows(), DEPTH));
        for (long row = 0; from < to && row < Math.max(1, in.rows()); row += DEPTH) {
            int depth = (int) Math.min(in.rows() - row, DEPTH);
            transposer.copy(in.part(row, 0, depth, to), left);
            for (int col = from; col < to; col += panel) {
                int width = Math.min(to - col, panel);
                matmul.multiply(
                        col + width,
                        depth,
                        width,
                        steps.base(left),
                        0,
                        left.stride(),
                        1,
                        steps.base(in),
                        in.at(row, col),
                        in.stride(),
                        1,
                        steps.base(out),
                        out.at(0, col),
                        out.stride(),
                        1,
                        row == 0 ? 0 : 1,
                        null,
                        0,
                        Activation.NONE);
            }
        }
        // A square on the diagonal is symmetric as it is, since both of its halves sum the same products in the same
        // order.
        for (int col = from; col < to; col += panel) {
            int width = Math.min(to - col, panel);
            transposer.copy(out.part(0, col, col, width), out.part(col, 0, width, col));
        }
    }
}
