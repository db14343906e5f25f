package dev.himada.analysis.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.trace.SwitchEvent;
import dev.himada.trace.TemperatureEvent;
import dev.himada.trace.TuningEvent;
import java.io.IOException;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SteadinessViewsTest extends Views {
    private static double[] tens(int count, int... slow) {
        double[] micros = DoubleStream.generate(() -> 10).limit(count).toArray();
        IntStream.of(slow).forEach(at -> micros[at] = 110);
        return micros;
    }

    @Test
    void varianceIsTakenAmongCallsOfOneShape() throws IOException {
        plant.calls("dot.f32", 0, 100, 20, 40, 40, 40, 50, 50, 70, 90);
        plant.call("dot.f32", 900, 5000).shape = "1000000";
        assertThat(rows(View.VARIANCE, "kernels")).containsExactly("dot.f32 | 4096 | 8 | 45 | 50 | 20 | 0.4 | 20 | 90");
    }

    @Test
    void warmUpEndsWhenCallsStaySettled() throws IOException {
        plant.calls("dot.f32", 0, 1000, 510, 10, 110, 60, 60, 30);
        plant.calls("dot.f32", 6000, 1000, tens(50, 20));
        assertThat(rows(View.WARMUP, "kernels")).containsExactly("dot.f32 | 4096 | 56 | 6 | 510 | 10 | 720");
    }

    @Test
    void outliersArePlacedAndMatchedWithTheirCauses() throws IOException {
        double step = 30_000;
        plant.calls("dot.f32", 0, step, tens(100, 2, 30, 50, 95));
        plant.calls("sum.f32", 1000, step, tens(100, 0, 1, 3));
        plant.calls("max.f32", 2000, step, tens(100, 90));
        plant.add(new Plant.Pause(), 30 * step + 5, 90);
        SwitchEvent change = plant.add(new SwitchEvent(), 50 * step - 100, 0);
        change.family = "dot.f32";
        change.kernelAfter = "scalar";
        plant.add(new TemperatureEvent(), 93 * step, 0).pressure = 80;
        plant.add(new TemperatureEvent(), 97 * step, 0).pressure = 20;
        plant.add(new TuningEvent(), 0, 1.5 * step);
        assertThat(rows(View.OUTLIERS, "kernels"))
                .containsExactly(
                        "dot.f32 | 4096 | 100 | 10 | 10 | 110 | 4 | 400 | spread | 1 | 1 | 1 | 0",
                        "sum.f32 | 4096 | 100 | 10 | 10 | 110 | 3 | 300 | early | 0 | 0 | 0 | 2",
                        "max.f32 | 4096 | 100 | 10 | 10 | 10 | 1 | 100 | late | 0 | 0 | 0 | 0");
    }
}
