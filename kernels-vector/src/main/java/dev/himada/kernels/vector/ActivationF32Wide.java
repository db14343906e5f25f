package dev.himada.kernels.vector;

import dev.himada.api.Activation;
import dev.himada.spi.kernel.Elementwise;

/** Applies an activation to a tile. A tile is an array whatever the operands are, so every storage kind shares this. */
final class ActivationF32Wide {
    private static final Elementwise<float[]> RELU = LeavesF32WideHeap.arithmetic(Elementwise.Op.RELU);
    private static final Elementwise<float[]> GELU = LeavesF32WideHeap.curve(Curve.GELU);
    private static final Elementwise<float[]> SILU = LeavesF32WideHeap.curve(Curve.SILU);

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
