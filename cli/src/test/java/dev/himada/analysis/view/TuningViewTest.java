package dev.himada.analysis.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.analysis.trace.KernelFilter;
import dev.himada.trace.CallEvent;
import dev.himada.trace.TuningEvent;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class TuningViewTest extends Views {
    private void fallback(double start, double micros) {
        CallEvent call = plant.call("dot.f32", start, micros);
        call.variant = "scalar";
        call.fallback = true;
    }

    private TuningEvent race(double start, double micros) {
        TuningEvent race = plant.add(new TuningEvent(), start, micros);
        race.family = "dot.f32";
        race.bucket = "heap:2^12";
        race.shape = "4096";
        race.timings = "native-avx2=10.0,scalar=100.0";
        return race;
    }

    @Test
    void aFallbackIsHeldAgainstTheVariantThatTookOver() throws IOException {
        fallback(0, 110);
        fallback(200, 110);
        plant.calls("dot.f32", 400, 20, 10, 10, 10, 10, 10, 10, 10, 10);
        String row = "dot.f32 | heap:2^12 | 4096 | scalar | 2 | 220 | native-avx2 | 200";
        assertThat(rows(View.TUNING, "fallbacks")).containsExactly(row);
        assertThat(rows(View.TUNING, "totals")).containsExactly("2 | 220 | 0.73 | 200 | 0 | 0 | 0");
        assertThat(rows(View.SUMMARY, "findings"))
                .anyMatch(
                        one -> one.startsWith("200 | 2 calls ran on a fallback") && one.contains("himada.startup.wait"))
                .noneMatch(one -> one.contains("calibrate") || one.contains("slow for its first"));
        query.kernels = new KernelFilter(List.of("scalar"));
        assertThat(rows(View.TUNING, "fallbacks")).containsExactly(row);
    }

    @Test
    void aFallbackThatNothingReplacesPointsToTheNativeBackEnd() throws IOException {
        fallback(0, 100);
        assertThat(rows(View.TUNING, "fallbacks"))
                .containsExactly("dot.f32 | heap:2^12 | 4096 | scalar | 1 | 100 |  | NaN");
        assertThat(rows(View.SUMMARY, "findings")).anyMatch(row -> row.contains("'himada info'"));
    }

    @Test
    void liveRacesAreCountedApartAndTakeNoTime() throws IOException {
        plant.calls("dot.f32", 0, 200, 10, 10, 10, 10, 10, 10, 10, 110);
        race(2000, 500);
        race(1450, 5).live = true;
        assertThat(rows(View.TUNING, "races"))
                .containsExactly("dot.f32 | heap:2^12 | 4096 | 1 | 1 | 500 | native-avx2");
        assertThat(rows(View.OUTLIERS, "kernels")).singleElement().asString().endsWith("late | 0 | 0 | 0 | 0");
        assertThat(rows(View.SUMMARY, "findings").getFirst())
                .startsWith("500 | The tuner ran 1 race |")
                .contains("himada.budget");
    }
}
