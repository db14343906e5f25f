package dev.himada.kernels.gpu.offload;

import dev.himada.internal.Family;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.stream.GpuContext;
import dev.himada.kernels.gpu.stream.GpuStream;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Runs one call on host operands in pieces, which alternate between streams: while the device works on one piece, the
 * host copies the next. Pieces complete in order, so a failure can say how much of the output is final.
 */
final class Pipeline {
    /** This stream uploads the operands that all pieces share. Stream 0 belongs to the resident operations. */
    private static final int COMMON_STREAM = 1;

    /** Queues the work for {@code count} rows or elements, from {@code first} on. */
    interface Piece {
        void queue(GpuStream stream, long first, long count);
    }

    private Pipeline() {}

    /** Returns the number of rows or elements in a piece, given the most elements that any operand has for each. */
    static long step(Element element, long elementsEach) {
        return Math.max(1, GpuContext.PIECE_BYTES / element.bytes() / Math.max(1, elementsEach));
    }

    /** Runs a call that is not cut into pieces. After a failure, none of its output has been written. */
    static void whole(GpuContext gpu, Family<?> family, Consumer<GpuStream> work) {
        run(gpu, family, 1, 1, unused -> (stream, first, count) -> work.accept(stream));
    }

    /** Runs a call on two streams. The plan uploads what all pieces need to the stream that it is given. */
    static void run(GpuContext gpu, Family<?> family, long total, long step, Function<GpuStream, Piece> plan) {
        run(gpu, family, total, step, 2, plan);
    }

    static void run(
            GpuContext gpu, Family<?> family, long total, long step, int streams, Function<GpuStream, Piece> plan) {
        gpu.exclusively(() -> {
            long completed = 0;
            try {
                GpuStream common = gpu.stream(COMMON_STREAM, family);
                Piece piece = plan.apply(common);
                common.await();
                long pieces = Math.ceilDiv(total, step);
                for (long i = 0; completed < pieces; i++) {
                    if (i - completed == streams || i >= pieces) {
                        gpu.stream(COMMON_STREAM + 1 + (int) (completed % streams))
                                .finish();
                        completed++;
                    }
                    if (i < pieces) {
                        GpuStream stream = gpu.stream(COMMON_STREAM + 1 + (int) (i % streams), family);
                        piece.queue(stream, i * step, Math.min(step, total - i * step));
                    }
                }
                return completed;
            } catch (DeviceFailure e) {
                throw e.after(completed * step);
            } finally {
                gpu.abandon(COMMON_STREAM);
            }
        });
    }
}
