package dev.himada.ops.analytics;

import dev.himada.internal.parallel.Workers;

/** Copies a matrix to its transpose, a tile at a time. */
public final class Transposer implements Routine {
    /** Enough rows to write whole cache lines, and few enough streams for the processor to prefetch. */
    private static final int TILE_ROWS = 16;

    private static final int TILE_ELEMENTS = 1 << 14;

    private final RoutineContext context;
    private final BlockKernel kernel;

    public Transposer(RoutineContext context) {
        this.context = context;
        this.kernel = context.fusedOr(BlockKernel.Op.TRANSPOSE, () -> (a, b, out, pivot) -> {
            for (int j = 0; j < a.cols(); j++) {
                for (int i = 0; i < a.rows(); i++) {
                    context.set(out, j, i, context.get(a, i, j));
                }
            }
            return 0;
        });
    }

    @Override
    public double run(Block in, Block other, int[] indices, Block out) {
        Workers workers = context.workersFor(in, out);
        int rows = in.rows();
        long cols = in.cols();
        if (rows >= cols) {
            workers.share(
                    rows,
                    (double) cols,
                    TILE_ROWS,
                    (first, end) -> copy(in.part(first, 0, end - first, cols), out.part(0, first, cols, end - first)));
        } else {
            workers.share(
                    cols,
                    rows,
                    TILE_ROWS,
                    (first, end) -> copy(in.part(0, first, rows, end - first), out.part(first, 0, end - first, rows)));
        }
        return 0;
    }

    /** Transposes on this thread. */
    public void copy(Block in, Block out) {
        long tall = Math.max(TILE_ROWS, TILE_ELEMENTS / Math.max(16, in.cols()) & -TILE_ROWS);
        long wide = TILE_ELEMENTS / TILE_ROWS;
        for (long row = 0; row < in.rows(); row += tall) {
            for (long col = 0; col < in.cols(); col += wide) {
                long height = Math.min(in.rows() - row, tall);
                long width = Math.min(in.cols() - col, wide);
                kernel.run(in.part(row, col, height, width), in, out.part(col, row, width, height), 0);
            }
        }
    }
}
