// Twins: f64, 128-bit
package dev.himada.kernels.vector.gemm;

import dev.himada.api.Activation;
import dev.himada.kernels.vector.loops.MapLoopsF32WideHeap;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;

/** Applies an activation to a tile. A tile is an array whatever the operands are, so every storage kind shares this. */
final class ActivationF32Wide {
    private static final Elementwise<float[]> RELU = MapLoopsF32WideHeap.of(MapOperation.RELU);
    private static final Elementwise<float[]> GELU = MapLoopsF32WideHeap.of(MapOperation.GELU);
    private static final Elementwise<float[]> SILU = MapLoopsF32WideHeap.of(MapOperation.SILU);

    private ActivationF32Wide() {}

    static void apply(Activation activation, float[] tile, int n) {
        if (activation == Activation.RELU) {
            RELU.map(tile, 0, tile, 0, tile, 0, n, 0, 0);
        } else if (activation == Activation.GELU) {
            GELU.map(tile, 0, tile, 0, tile, 0, n, 0, 0);
        } else if (activation == Activation.SILU) {
            SILU.map(tile, 0, tile, 0, tile, 0, n, 0, 0);
        }
    }
}
