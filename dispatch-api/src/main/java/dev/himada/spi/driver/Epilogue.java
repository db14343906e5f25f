package dev.himada.spi.driver;

import dev.himada.api.Activation;
import dev.himada.spi.Element;
import dev.himada.spi.leaf.MathF32;
import dev.himada.spi.leaf.MathF64;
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
                double value = beta == 0 ? 0 : element.round(beta * Cells.get(element, c, at));
                if (bias != null) {
                    value += Cells.get(element, bias, biasOffset + j);
                }
                Cells.set(
                        element,
                        c,
                        at,
                        element == Element.F32
                                ? MathF32.activate(activation, (float) value)
                                : MathF64.activate(activation, value));
            }
        }
    }
}
