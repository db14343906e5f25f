package dev.himada.kernels.gpu;

import dev.himada.spi.Family;
import dev.himada.spi.device.DeviceFailure;
import dev.himada.spi.memory.Element;
import java.util.function.Function;

/**
 * Runs one call on host operands in pieces, which take turns on several lanes: while the device works on one, the host
 * copies the next. Pieces land in order, so a failure can say how much of the output is final.
 */
final class Pipeline {
    /** Lane 0 is the resident operations'. */
    private static final int COMMON_LANE = 1;

    /** Queues the work for {@code count} rows or elements, from {@code first} on. */
    interface Piece {
        void queue(Lane lane, long first, long count);
    }

    private Pipeline() {}

    /** Returns the number of rows or elements in a piece, given the most elements that any operand has for each. */
    static long step(Element element, long elementsEach) {
        return Math.max(1, Gpu.PIECE_BYTES / element.bytes() / Math.max(1, elementsEach));
    }

    /** Runs a call on two lanes. The plan uploads what all pieces need to the lane that it is given. */
    static void run(Gpu gpu, Family<?> family, long total, long step, Function<Lane, Piece> plan) {
        run(gpu, family, total, step, 2, plan);
    }

    static void run(Gpu gpu, Family<?> family, long total, long step, int lanes, Function<Lane, Piece> plan) {
        gpu.exclusively(() -> {
            long landed = 0;
            try {
                Lane common = gpu.lane(COMMON_LANE, family);
                Piece piece = plan.apply(common);
                common.await();
                long pieces = Math.ceilDiv(total, step);
                for (long i = 0; landed < pieces; i++) {
                    if (i - landed == lanes || i >= pieces) {
                        gpu.lane(COMMON_LANE + 1 + (int) (landed % lanes)).finish();
                        landed++;
                    }
                    if (i < pieces) {
                        Lane lane = gpu.lane(COMMON_LANE + 1 + (int) (i % lanes), family);
                        piece.queue(lane, i * step, Math.min(step, total - i * step));
                    }
                }
                return landed;
            } catch (DeviceFailure e) {
                throw e.after(landed * step);
            } finally {
                gpu.abandon(COMMON_LANE);
            }
        });
    }
}
