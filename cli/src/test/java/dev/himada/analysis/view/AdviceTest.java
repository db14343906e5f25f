package dev.himada.analysis.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.analysis.query.Roofline;
import dev.himada.trace.CallEvent;
import dev.himada.trace.LaunchEvent;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AdviceTest extends Views {
    private CallEvent product(String variant, double start, double micros) {
        CallEvent call = plant.call("matmul.f32", start, micros);
        call.variant = variant;
        call.flops = 320_000_000;
        return call;
    }

    @Test
    void aGpuIsAdvisedOnlyForAKernelNearItsCeiling() throws IOException {
        Roofline.Ceiling ceiling = new Roofline.Ceiling(100, 200);
        query.roofline =
                () -> Optional.of(new Roofline(ceiling, ceiling, List.of(new Roofline.BandwidthLevel(1, ceiling))));
        product("scalar", 0, 300_000).fallback = true;
        product("scalar", 400_000, 200_000);
        product("native-avx2", 700_000, 100_000);
        product("native-avx2-mt", 900_000, 2000);
        assertThat(rows(View.BOUND, "kernels"))
                .map(row -> row.substring(row.lastIndexOf('|') + 2))
                .containsExactly(
                        "a fallback: see the tuning view",
                        "scalar code: 'himada explain' shows whether another variant is faster",
                        "too few calls to judge: they may be cold",
                        "try a GPU");
    }

    @Test
    void theClassesThatTheFirstTracedCallLoadsAreNotTheProgramsCode() throws IOException {
        plant.span("first", 0, 38_000, () -> plant.call("dot.f32", 37_000, 700));
        assertThat(rows(View.HOTPATH, "operations"))
                .containsExactly("first | 1 | 1 | 38000 | 700 | 0 | 1 | 700 | 0 | 0 | 37300");
        assertThat(rows(View.SUMMARY, "findings")).noneMatch(row -> row.contains("outside kernels"));
    }

    @Test
    void theCostOfTracingEachCallIsNotTheProgramsCode() throws IOException {
        plant.call("dot.f32", 0, 1);
        for (int i = 1; i <= 100; i++) {
            double start = 1000.0 * i;
            plant.span("short", start, i == 50 ? 900 : 16, () -> plant.call("dot.f32", start, 1));
        }
        assertThat(rows(View.HOTPATH, "operations")).singleElement().asString().contains("| 100 | 0 | 1 |");
        assertThat(rows(View.SUMMARY, "findings")).noneMatch(row -> row.contains("outside kernels"));
    }

    @Test
    void aWaitForTheGpuIsNotCalledTheProgramsCode() throws IOException {
        plant.span("resident", 0, 100_000, () -> plant.onDevice(new LaunchEvent(), "sum.f32", 0, 100));
        assertThat(rows(View.SUMMARY, "findings").getFirst()).contains("outside kernels", "waiting for it");
    }

    @Test
    void tuningIsNotAdvisedForAWarmUpOnOneVariant() throws IOException {
        plant.calls("dot.f32", 0, 1000, 500, 10, 10, 10, 10, 10, 10, 10);
        assertThat(rows(View.SUMMARY, "findings"))
                .anyMatch(row -> row.contains("slow for its first 1 call |"))
                .noneMatch(row -> row.contains("engine.tune"));
    }
}
