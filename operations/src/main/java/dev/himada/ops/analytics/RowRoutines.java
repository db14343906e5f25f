package dev.himada.ops.analytics;

import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.base.Layered;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.ComposedNorm;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.reduce.ReductionFamily;

/** The routines that give each row to a reduction or an elementwise kernel. */
public final class RowRoutines {
    /** Shorter rows are broadcast several at a time, where they follow each other. */
    private static final int LEAST_CALL = 256;

    /** The results of this many rows fill a cache line, so threads seldom write to the same one. */
    private static final int LEAST_ROWS = 16;

    /** Rows of up to this many elements go through a microkernel many at a time. */
    public static final int SHORT_ROW = 1024;

    private RowRoutines() {}

    public static Routine sums(RoutineContext context) {
        return reduce(context, BlockKernel.Op.ROW_SUMS, context.reduction(Reduction.Op.SUM));
    }

    public static Routine norms(RoutineContext context) {
        return reduce(
                context,
                BlockKernel.Op.ROW_NORMS,
                new ComposedNorm<>(
                        context.element, ReductionFamily.squares(context.factory, context.storage, Workers.NONE)));
    }

    private static Routine reduce(RoutineContext context, BlockKernel.Op op, Reduction<Object> reduction) {
        BlockKernel fused = context.factory.loadOptional(op, context.storage);
        return (in, other, indices, out) -> {
            Object values = context.base(in);
            long cols = in.cols();
            Reduction<Object> kernel = Layered.shortcut(reduction, cols);
            context.workersFor(in, out).share(in.rows(), (double) cols, LEAST_ROWS, (first, end) -> {
                for (long row = first; row < end; ) {
                    long stop = end;
                    if (fused != null && cols > 0 && cols <= SHORT_ROW) {
                        long rows = Math.min(end - row, IsaKernels.PIECE / Math.max(cols, LEAST_ROWS));
                        long done = fused.run(in.part(row, 0, rows, cols), in, out.part(0, row, 1, rows), 0);
                        row += done;
                        // A row that needs rescaling seldom comes alone.
                        stop = done == rows ? row : Math.min(end, row + LEAST_ROWS);
                    }
                    for (; row < stop; row++) {
                        context.set(out, 0, row, kernel.reduce(values, in.at(row, 0), values, in.at(row, 0), cols));
                    }
                }
            });
            return 0;
        };
    }

    /** Returns the routine that combines each row with one vector. */
    public static Routine broadcast(RoutineContext context, MapOperation op) {
        Elementwise<Object> map = context.map(op);
        BlockKernel fused =
                context.factory.loadOptional(BlockKernel.Op.valueOf("BROADCAST_" + op.name()), context.storage);
        return (in, vector, indices, out) -> {
            long cols = in.cols();
            if (fused != null && cols > 0 && cols <= SHORT_ROW) {
                Workers workers = context.workersFor(in, vector, out);
                workers.run(
                        in.rows(),
                        workers.partSize(in.rows(), (double) cols, LEAST_ROWS),
                        IsaKernels.PIECE / cols,
                        (first, end) -> fused.run(
                                in.part(first, 0, end - first, cols),
                                vector,
                                out.part(first, 0, end - first, cols),
                                0));
                return 0;
            }
            int together = in.isDense() && out.isDense() && cols > 0
                    ? (int) Math.max(1, Math.min(in.rows() / 2, 4 * LEAST_CALL / cols))
                    : 1;
            Block repeated = together > 1 && cols < LEAST_CALL ? repeat(context, vector, together) : vector;
            context.workersFor(in, vector, out).share(in.rows(), (double) cols, repeated.rows(), (first, end) -> {
                Object from = context.base(in);
                Object terms = context.base(repeated);
                Object to = context.base(out);
                for (long row = first; row < end; row += repeated.rows()) {
                    long n = Math.min(end - row, repeated.rows()) * cols;
                    map.map(from, in.at(row, 0), terms, repeated.offset(), to, out.at(row, 0), n, 0, 0);
                }
            });
            return 0;
        };
    }

    private static Block repeat(RoutineContext context, Block vector, int times) {
        Block repeated = context.scratch(times, vector.cols());
        context.copy(vector, repeated);
        for (long done = vector.cols(), all = times * done; done < all; done *= 2) {
            long n = Math.min(done, all - done);
            context.copy(repeated.part(0, 0, 1, n), repeated.part(0, done, 1, n));
        }
        return repeated;
    }
}
