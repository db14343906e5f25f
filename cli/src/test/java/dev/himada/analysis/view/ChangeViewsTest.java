package dev.himada.analysis.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class ChangeViewsTest extends Views {
    @Test
    void twoKernelsAreComparedAtTheShapesThatBothRan() throws IOException {
        plant.calls("dot.f32", 0, 100, 10, 10, 40);
        plant.call("dot.f32", 300, 35).variant = "scalar";
        plant.call("dot.f32", 400, 60).shape = "9999";
        assertThat(rows(View.COMPARE, "shapes", "native", "scalar")).containsExactly("4096 | 10 | 35 | 2.5");
        assertThat(rows(View.COMPARE, "kernels", "native", "scalar").getFirst())
                .startsWith("native | 4 | 120 | 25 | 60");
    }

    @Test
    void tracesWithNothingInCommonCannotBeCompared() throws IOException {
        Plant before = new Plant();
        before.call("dot.f32", 0, 10);
        plant.call("sum.f32", 0, 10);
        query.baseline = before.trace(folder);
        assertThat(answer(View.REGRESSIONS, "before").lacking())
                .get()
                .asString()
                .contains("in common");
    }

    @Test
    void aRegressionMustPassBothThresholds() throws IOException {
        Plant before = new Plant();
        before.calls("matmul.f32", 0, 1000, 100, 100, 900);
        before.call("dot.f32", 5000, 2);
        before.call("sum.f32", 6000, 500);
        before.call("exp.f32", 7000, 50);
        before.call("min.f32", 8000, 50);
        plant.calls("matmul.f32", 0, 1000, 150, 150);
        plant.call("dot.f32", 5000, 4);
        plant.call("sum.f32", 6000, 520);
        plant.call("exp.f32", 7000, 25);
        plant.call("max.f32", 8000, 50);
        query.baseline = before.trace(folder);
        query.slowerByNanos = 5000;

        assertThat(rows(View.REGRESSIONS, "kernels", "before"))
                .startsWith("matmul.f32 | 4096 | 100 | 150 | 0.5 | 100 | regressed")
                .map(row -> row.replaceFirst(" .* ", " "))
                .containsExactly(
                        "matmul.f32 regressed",
                        "exp.f32 improved",
                        "sum.f32 same",
                        "dot.f32 same",
                        "max.f32 new",
                        "min.f32 gone");
        assertThat(answer(View.REGRESSIONS, "before").regressed()).isTrue();
        query.slowerBy = 0.6;
        assertThat(answer(View.REGRESSIONS, "before").regressed()).isFalse();
    }
}
