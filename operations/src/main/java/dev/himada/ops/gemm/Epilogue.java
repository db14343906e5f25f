package dev.himada.ops.gemm;

import dev.himada.api.Activation;
import dev.himada.internal.memory.Element;
import dev.himada.ops.math.ActivationsF32;
import dev.himada.ops.math.ActivationsF64;
import org.jspecify.annotations.Nullable;

/** The last steps of a matrix product, element by element, for products that no tile has stored. */
public final class Epilogue {
    private Epilogue() {}

    /** Writes {@code c = activation(beta·c + bias)}. */
    public static void apply(
            Element element,
            int m,
            int n,
            Object c,
            long cOffset,
            long cRow,
            double beta,
            @Nullable Object bias,
            long biasOffset,
            Activation activation) {
        for (int i = 0; i < m; i++) {
            for (int j = 0; j < n; j++) {
                long at = cOffset + i * cRow + j;
                double value = beta == 0 ? 0 : element.round(beta * element.get(c, at));
                if (bias != null) {
                    value += element.get(bias, biasOffset + j);
                }
                element.set(
                        c,
                        at,
                        switch (element) {
                            case F32 -> ActivationsF32.apply(activation, (float) value);
                            case F64 -> ActivationsF64.apply(activation, value);
                            case I8 -> throw new IllegalArgumentException("there is no product of bytes");
                        });
            }
        }
    }
}
