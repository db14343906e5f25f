package dev.himada.ops.analytics;

import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.IsaKernels;
import org.jspecify.annotations.Nullable;

/** Copies the row that index i names to row i of out. */
public final class Gather implements Routine {
    private static final byte[] NO_COUNTS = {};

    private final RoutineContext context;
    private final @Nullable ListedRows fused;

    public Gather(RoutineContext context) {
        this.context = context;
        this.fused = context.factory.loadOptional(ListedRows.Op.GATHER, context.storage);
    }

    @Override
    public double run(Block in, Block other, int[] indices, Block out) {
        long cols = in.cols();
        ListedRows.Part part = new ListedRows.Part(out, indices, in, 0, in.rows(), NO_COUNTS);
        Workers workers = context.workersFor(in, out);
        long piece = Math.max(1, IsaKernels.PIECE / Math.max(1, cols));
        workers.run(cols == 0 ? 0 : out.rows(), workers.partSize(out.rows(), (double) cols, 1), piece, (first, end) -> {
            if (fused != null && cols <= IsaKernels.PIECE) {
                fused.move(part, (int) first, (int) end);
                return;
            }
            for (int row = (int) first; row < end; row++) {
                context.copy(in.part(indices[row], 0, 1, cols), out.part(row, 0, 1, cols));
            }
        });
        return 0;
    }
}
