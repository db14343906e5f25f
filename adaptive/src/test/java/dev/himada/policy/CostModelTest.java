package dev.himada.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.api.Encoding;
import dev.himada.internal.Shape;
import dev.himada.internal.Traits;
import dev.himada.internal.Variant;
import dev.himada.ops.gemm.EncodedMatmulFamily;
import org.junit.jupiter.api.Test;

class CostModelTest {
    private static double predicted(int speedup, int rows) {
        Traits traits = new Traits(Traits.Code.NATIVE, 512, 1, false).withSpeedup(speedup);
        return CostModel.nanos(
                new EncodedMatmulFamily(Encoding.BF16),
                new Variant<>("native", traits, Variant.ALWAYS, Variant.NEVER, storage -> null),
                new Shape(rows, 2048, 2048));
    }

    @Test
    void aMatrixUnitShortensTheArithmeticButNotTheReadingOfTheWeights() {
        assertThat(predicted(1, 2048) / predicted(8, 2048)).isBetween(7.0, 8.0);
        assertThat(predicted(1, 1) / predicted(8, 1)).isBetween(1.0, 1.5);
    }
}
