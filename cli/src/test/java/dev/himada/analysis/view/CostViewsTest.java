package dev.himada.analysis.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.AdaptiveEngine;
import dev.himada.analysis.trace.KernelFilter;
import dev.himada.analysis.trace.TraceFile;
import dev.himada.trace.LaunchEvent;
import dev.himada.trace.OperationEvent;
import dev.himada.trace.TransferEvent;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import jdk.jfr.Recording;
import org.junit.jupiter.api.Test;

class CostViewsTest extends Views {
    private void request() {
        plant.span("request", 0, 1000, () -> {
            plant.call("dot.f32", 0, 100);
            plant.span("encode", 200, 600, () -> {
                plant.calls("matmul.f32", 200, 200, 150, 150);
                plant.call("matmul.f32", 600, 100).variant = "scalar";
            });
        });
    }

    @Test
    void topRanksKernelsAndOperations() throws IOException {
        request();
        assertThat(rows(View.TOP, "kernels").getFirst()).isEqualTo("matmul.f32 | native-avx2 | 2 | 300 | 150 | 0.6");
        query.byOperation = true;
        assertThat(rows(View.TOP, "operations"))
                .containsExactly("request | 1 | 1000 | 1000 | 500 | 1", "encode | 1 | 600 | 600 | 400 | 0.6");
    }

    @Test
    void aFilterAndALimitNarrowAnAnswer() throws IOException {
        request();
        query.kernels = new KernelFilter(List.of("matmul/scalar"));
        assertThat(rows(View.TOP, "kernels")).containsExactly("matmul.f32 | scalar | 1 | 100 | 100 | 1");
        query.kernels = new KernelFilter(List.of("native"));
        query.limit = 1;
        assertThat(rows(View.TOP, "kernels")).hasSize(1);
        assertThat(answer(View.TOP).sections().getFirst().total()).isEqualTo(2);
        query.kernels = new KernelFilter(List.of("mat"));
        assertThatThrownBy(() -> answer(View.TOP)).hasMessageContaining("'mat': it has dot.f32, matmul.f32");
    }

    @Test
    void aBreakdownHasTheKernelsOfInnerOperationsToo() throws IOException {
        request();
        assertThat(rows(View.BREAKDOWN, "kernels", "encode"))
                .containsExactly(
                        "encode | matmul.f32 | native-avx2 | 2 | 300 | 0.75",
                        "encode | matmul.f32 | scalar | 1 | 100 | 0.25");
        assertThat(rows(View.BREAKDOWN, "kernels", "request")).hasSize(3);
        assertThatThrownBy(() -> answer(View.BREAKDOWN, "decode")).hasMessageContaining("it has encode, request");
    }

    @Test
    void theHotPathSplitsKernelsFromTheRestAndHostFromDevice() throws IOException {
        plant.call("relu.f32", 0, 10);
        plant.call("matmul.f32", 20, 10);
        plant.span("infer", 100, 1060, () -> {
            plant.call("relu.f32", 100, 100);
            plant.call("matmul.f32", 200, 500).onDevice = true;
            plant.onDevice(new TransferEvent(), "matmul.f32", 200, 300).inCall = true;
            plant.onDevice(new LaunchEvent(), "matmul.f32", 500, 150).inCall = true;
        });
        assertThat(rows(View.HOTPATH, "operations"))
                .containsExactly("infer | 1 | 2 | 1060 | 600 | 400 | 0.6 | 100 | 150 | 300 | 60");
        assertThat(rows(View.TOP, "kernels"))
                .as("a launch within a call counts once")
                .hasSize(2);
    }

    @Test
    void aCallWithinAUsersKernelIsNotCountedTwice() throws IOException {
        plant.call("mine", 0, 100);
        plant.calls("dot.f32", 10, 40, 30, 30);
        assertThat(rows(View.TOP, "kernels"))
                .containsExactly("dot.f32 | native-avx2 | 2 | 60 | 30 | 0.6", "mine | native-avx2 | 1 | 40 | 40 | 0.4");
    }

    @Test
    void launchesListsTheLongestCallsAndResidentLaunches() throws IOException {
        request();
        plant.onDevice(new LaunchEvent(), "sum.f32", 2000, 700).kernel = "fold";
        query.limit = 1;
        assertThat(rows(View.LAUNCHES, "launches"))
                .containsExactly("2000 | stream 0 | sum.f32 | gpu-fold |  | (no operation) | 700");
    }

    @Test
    void sourceNamesTheLinesThatMakeTheCalls() throws IOException {
        Path file = folder.resolve("sites.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("dev.himada.Call").with("sample", "1").withStackTrace();
            recording.start();
            try (AdaptiveEngine engine = AdaptiveEngine.builder()
                    .home(folder)
                    .backends("scalar")
                    .startupBudget(Duration.ZERO)
                    .start()) {
                for (int i = 0; i < 3; i++) {
                    engine.sum(new float[100]);
                }
                engine.sum(new float[100]);
            }
            recording.dump(file);
        }
        List<? extends Record> sites = View.SOURCE
                .answer(TraceFile.read(file), query)
                .sections()
                .getFirst()
                .rows();
        assertThat(sites)
                .map(Costs.BySite.class::cast)
                .allMatch(row -> row.site().contains("CostViewsTest.sourceNamesTheLinesThatMakeTheCalls:"))
                .extracting(Costs.BySite::calls)
                .containsExactlyInAnyOrder(3L, 1L);
    }

    @Test
    void operationsThatOnlyOverlapAreNotWithinEachOther() throws IOException {
        plant.span("first", 0, 100, () -> plant.span("second", 50, 300, () -> plant.call("dot.f32", 200, 10)));
        query.byOperation = true;
        assertThat(rows(View.TOP, "operations"))
                .containsExactly("second | 1 | 300 | 300 | 10 | 0.75", "first | 1 | 100 | 100 | 0 | 0.25");
    }

    @Test
    void anOperationWithinOneThatNeverEndedHasAShare() throws IOException {
        OperationEvent step = plant.span("step", 0, 100, () -> plant.call("dot.f32", 0, 10));
        step.parentId = 99;
        query.byOperation = true;
        assertThat(rows(View.TOP, "operations")).containsExactly("step | 1 | 100 | 100 | 10 | 1");
    }
}
