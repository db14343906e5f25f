package dev.himada.ops.gemm;

import dev.himada.api.Activation;
import dev.himada.internal.encoding.EncodedPanels;
import dev.himada.internal.encoding.RowReader;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.ScratchPool;
import org.jspecify.annotations.Nullable;

/**
 * Multiplies by {@link EncodedPanels} by turning a block of each factor into floats, and calling an f32 product on those. This is
 * the deterministic order.
 *
 * @param arrays whether the product's operands are arrays, rather than {@link Memory}
 */
record DecodingMatmul(Matmul<Object> floats, boolean arrays) implements Matmul<Object> {

    private static final int ROWS = 240;
    private static final int DEPTH = 256;
    private static final ScratchPool<Room> ROOMS = ScratchPool.shared(Room::new, null);

    private static final class Room {
        final float[] row = new float[DEPTH];
        final byte[] bytes = new byte[DEPTH * EncodedPanels.PANEL * 2];
        final float[] left = new float[ROWS * DEPTH];
        final float[] right = new float[DEPTH * EncodedPanels.GROUP];
        final Memory leftMemory = Memory.of(left);
        final Memory rightMemory = Memory.of(right);
    }

    @Override
    public void multiply(
            int m,
            int k,
            int n,
            Object a,
            long aOffset,
            long aRow,
            long aCol,
            Object b,
            long bOffset,
            long bRow,
            long bCol,
            Object c,
            long cOffset,
            long cRow,
            double alpha,
            double beta,
            @Nullable Object bias,
            long biasOffset,
            Activation activation) {
        if (k == 0) {
            Epilogue.apply(Element.F32, m, n, c, cOffset, cRow, beta, bias, biasOffset, activation);
            return;
        }
        EncodedPanels weights = (EncodedPanels) b;
        Room room = ROOMS.take();
        for (long top = 0; top < m; top += ROWS) {
            int rows = (int) Math.min(m - top, ROWS);
            for (int p = 0; p < k; p += DEPTH) {
                int depth = Math.min(k - p, DEPTH);
                boolean last = p + depth == k;
                for (int i = 0; i < rows; i++) {
                    RowReader.copy(Element.F32, a, aOffset + (top + i) * aRow + p * aCol, aCol, depth, room.row);
                    weights.roundActivations(room.row, p, depth);
                    System.arraycopy(room.row, 0, room.left, i * depth, depth);
                }
                for (long j = 0; j < n; j += EncodedPanels.GROUP) {
                    int columns = (int) Math.min(n - j, EncodedPanels.GROUP);
                    for (int first = 0; first < columns; first += EncodedPanels.PANEL) {
                        weights.decode(
                                p, depth, bOffset + j + first, room.bytes, room.right, first, EncodedPanels.GROUP);
                    }
                    floats.multiply(
                            rows,
                            depth,
                            columns,
                            arrays ? room.left : room.leftMemory,
                            0,
                            depth,
                            1,
                            arrays ? room.right : room.rightMemory,
                            0,
                            EncodedPanels.GROUP,
                            1,
                            c,
                            cOffset + top * cRow + j,
                            cRow,
                            alpha,
                            p == 0 ? beta : 1,
                            last ? bias : null,
                            biasOffset + j,
                            last ? activation : Activation.NONE);
                }
            }
        }
        ROOMS.give(room);
    }
}
