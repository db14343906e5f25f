package dev.himada.ops.analytics;

import dev.himada.internal.parallel.Workers;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;

/** Slides taps along a signal. Many outputs are summed side by side, and a few long ones as dot products. */
public final class Correlation implements Routine {
    private static final int MOST_TAPS = 4096;

    /** The multiply-adds in one call of a microkernel: about 50 µs. */
    private static final int PRODUCTS_PER_CALL = 1 << 20;

    /** A call of the microkernel writes at most this many outputs, and all but the last a multiple of the least. */
    private static final int MOST_OUTPUTS = 4096;

    private static final int LEAST_OUTPUTS = 128;

    private final RoutineContext context;
    private final Reduction<Object> dot;
    private final BlockKernel kernel;

    public Correlation(RoutineContext context) {
        this.context = context;
        this.dot = context.reduction(Reduction.Op.DOT);
        this.kernel = context.fusedOr(BlockKernel.Op.CORRELATE, () -> {
            Elementwise<Object> axpy = context.map(MapOperation.AXPY);
            return (windows, taps, out, pivot) -> {
                out.memory()
                        .segment
                        .asSlice(context.element.bytes(out.offset()), context.element.bytes(out.cols()))
                        .fill((byte) 0);
                Object to = context.base(out);
                for (int tap = 0; tap < windows.rows(); tap++) {
                    axpy.map(
                            context.base(windows),
                            windows.at(tap, 0),
                            to,
                            out.offset(),
                            to,
                            out.offset(),
                            out.cols(),
                            context.get(taps, 0, tap),
                            0);
                }
                return 0;
            };
        });
    }

    @Override
    public double run(Block signal, Block taps, int[] indices, Block out) {
        long count = taps.cols();
        boolean byDots = count > MOST_TAPS || count > 8 * out.cols();
        long pieceSize = byDots ? 1 : Math.min(MOST_OUTPUTS, PRODUCTS_PER_CALL / count & -LEAST_OUTPUTS);
        Workers workers = context.workersFor(signal, taps, out);
        long partSize = workers.partSize(out.cols(), (double) count, byDots ? 1 : LEAST_OUTPUTS);
        workers.run(out.cols(), partSize, pieceSize, (at, end) -> {
            if (byDots) {
                double sum =
                        dot.reduce(context.base(signal), signal.at(0, at), context.base(taps), taps.offset(), count);
                context.set(out, 0, at, sum);
            } else {
                Block windows = new Block(signal.memory(), signal.at(0, at), 1, (int) count, end - at);
                kernel.run(windows, taps, out.part(0, at, 1, end - at), 0);
            }
        });
        return 0;
    }
}
