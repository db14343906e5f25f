// Twins: f64
package dev.himada.ops.math;

import dev.himada.api.Activation;

/** Applies the activation of a matrix product to one element. */
public final class ActivationsF32 {
    private ActivationsF32() {}

    public static float apply(Activation activation, float x) {
        // Unlike a switch, these tests fold away when the activation is a constant.
        if (activation == Activation.NONE) {
            return x;
        } else if (activation == Activation.RELU) {
            return FormulasF32.relu(x);
        }
        return activation == Activation.GELU ? FormulasF32.gelu(x) : FormulasF32.silu(x);
    }
}
