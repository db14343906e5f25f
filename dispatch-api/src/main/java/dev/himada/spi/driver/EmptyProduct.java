package dev.himada.spi.driver;

import dev.himada.api.Activation;
import dev.himada.spi.Element;
import org.jspecify.annotations.Nullable;

/** The result of a matrix product of depth 0, which no tile has to handle. */
final class EmptyProduct {
    private EmptyProduct() {}

    static void store(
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
                Cells.set(element, c, at, activation == Activation.RELU ? Math.max(value, 0) : value);
            }
        }
    }
}
