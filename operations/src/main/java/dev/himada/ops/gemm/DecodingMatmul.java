package dev.himada.ops.gemm;

import dev.himada.internal.encoding.EncodedPanels;
import dev.himada.internal.encoding.RowReader;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.ScratchPool;

/**
 * Multiplies by {@link EncodedPanels} by turning a block of each factor into floats, and calling an f32 product on those. This is
 * the deterministic order.
 *
 * @param arrays whether the product's operands are arrays, rather than {@link Memory}
 */
record DecodingMatmul(Matmul<Object> floats, boolean arrays) implements Matmul<Object> {

    private static final int MC = Blocking.DECODING_MC;
    private static final int KC = Blocking.KC;
    private static final int NC = EncodedPanels.GROUP_COLUMNS;
    private static final ScratchPool<Decoded> POOL = ScratchPool.shared(Decoded::new, null);

    private static final class Decoded {
        final float[] row = new float[KC];
        final byte[] bytes = new byte[KC * EncodedPanels.PANEL * 2];
        final float[] left = new float[MC * KC];
        final float[] right = new float[KC * NC];
        final Memory leftMemory = Memory.of(left);
        final Memory rightMemory = Memory.of(right);
    }

    @Override
    public void multiply(Gemm<Object> gemm) {
        if (gemm.k == 0) {
            gemm.applyEpilogue(Element.F32, gemm.beta);
            return;
        }
        EncodedPanels weights = (EncodedPanels) gemm.b;
        Decoded decoded = POOL.take();
        for (long top = 0; top < gemm.m; top += MC) {
            for (int p = 0; p < gemm.k; p += KC) {
                Gemm<Object> rows = gemm.block(top, p, 0, MC, KC, gemm.n);
                for (int i = 0; i < rows.m; i++) {
                    RowReader.copy(Element.F32, rows.a, rows.aOffset + i * rows.aRow, rows.aCol, rows.k, decoded.row);
                    weights.roundActivations(decoded.row, p, rows.k);
                    System.arraycopy(decoded.row, 0, decoded.left, i * rows.k, rows.k);
                }
                rows.a(arrays ? decoded.left : decoded.leftMemory, 0, rows.k, 1);
                for (long j = 0; j < rows.n; j += NC) {
                    Gemm<Object> block = rows.block(0, 0, j, MC, KC, NC);
                    for (int first = 0; first < block.n; first += EncodedPanels.PANEL) {
                        weights.decode(p, block.k, block.bOffset + first, decoded.bytes, decoded.right, first, NC);
                    }
                    floats.multiply(block.b(arrays ? decoded.right : decoded.rightMemory, 0, NC, 1));
                }
            }
        }
        POOL.give(decoded);
    }
}
