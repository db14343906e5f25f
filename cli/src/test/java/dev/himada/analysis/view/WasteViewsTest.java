package dev.himada.analysis.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.analysis.trace.KernelFilter;
import dev.himada.ops.language.Script;
import dev.himada.trace.AllocationEvent;
import dev.himada.trace.CallEvent;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class WasteViewsTest extends Views {
    private void layers() {
        for (int i = 0; i < 4; i++) {
            plant.call("matmul.f32", i * 200, 100);
            plant.calls("add.f32", i * 200 + 110, 10, 5, 5);
            plant.call("relu.f32", i * 200 + 140, 10);
        }
    }

    @Test
    void smallCallsAreKnownByTheirWork() throws IOException {
        plant.call("matmul.f32", 0, 90);
        for (int i = 0; i < 10; i++) {
            CallEvent call = plant.call("dot.f32", 100 + 2 * i, 1);
            call.shape = "8";
            call.flops = 16;
            call.bytes = 64;
        }
        assertThat(rows(View.SMALL, "kernels")).containsExactly("dot.f32 | 8 | 10 | 1 | 10 | 0.1 | use score-dot");
    }

    @Test
    void fuseNamesWhatReplacesSequencesPairsAndRuns() throws IOException {
        layers();
        plant.calls("cosine.f32", 10_000, 10, 2, 2, 2, 2, 2, 2, 2, 2, 2);
        plant.calls("scale.f32", 20_000, 5000, 1, 1);
        plant.call("add.f32", 22_500, 1);
        assertThat(rows(View.FUSE, "candidates"))
                .startsWith("sequence | matmul.f32 > add.f32 > relu.f32 | 4 | 480 | matmul-bias-relu")
                .contains(
                        "pair | matmul.f32 > add.f32 | 4 | 440 | matmul with a bias",
                        "run | cosine.f32 | 9 | 18 | score-cosine")
                .noneMatch(row -> row.contains("scale"));
        query.kernels = new KernelFilter(List.of("relu"));
        assertThat(rows(View.FUSE, "candidates")).hasSize(4).allMatch(row -> row.contains("relu.f32"));
    }

    @Test
    void aChainOfElementwiseCallsGetsAFormulaThatParses() throws IOException {
        List<String> step = List.of("scale", "axpy", "multiply", "multiply", "sum", "sqrt", "clamp");
        for (int i = 0; i < 3 * step.size(); i++) {
            plant.call(step.get(i % step.size()) + ".f32", 10 * i, 5);
        }
        String formula = "y = ((k2 * (x * k1) + a1) * a2) * a3; s1 = sum(y); y = clamp(sqrt(y), k3, k4)";
        assertThat(rows(View.FUSE, "candidates"))
                .anyMatch(row -> row.startsWith("chain | scale.f32 > axpy.f32")
                        && row.endsWith("| 3 | 105 | formula \"" + formula + "\""))
                .contains("pair | sqrt.f32 > clamp.f32 | 3 | 30 | formula \"y = clamp(sqrt(x), k1, k2)\"");
        assertThat(Script.parse(formula).assigned()).hasSize(2);
    }

    @Test
    void aCycleIsOneFindingWhereverItIsEntered() throws IOException {
        layers();
        plant.on("other").call("relu.f32", -20, 10);
        layers();
        assertThat(rows(View.FUSE, "candidates"))
                .filteredOn(row -> row.startsWith("sequence"))
                .containsExactly("sequence | matmul.f32 > add.f32 > relu.f32 | 8 | 960 | matmul-bias-relu");
    }

    @Test
    void idleTimeRunsFromTheLatestEndToTheNextStart() throws IOException {
        for (double start : new double[] {0, 200, 1000, 2000}) {
            plant.span("load", start, 100, () -> {});
        }
        for (double start : new double[] {330, 500, 1150, 2200}) {
            plant.on("other").span("score", start, 100, () -> {});
        }
        assertThat(rows(View.IDLE_BETWEEN, "gaps", "load", "score"))
                .containsExactly("load | score | 3 | 180 | 50 | 100");
    }

    private void buffer(long id, long bytes, double from, double to, boolean pooled) {
        for (double time : to < 0 ? new double[] {from} : new double[] {from, to}) {
            AllocationEvent event = plant.add(new AllocationEvent(), time, 0);
            event.id = id;
            event.bytes = bytes;
            event.released = time == to;
            event.fromPool = pooled;
        }
    }

    @Test
    void memoryHasThePeakTheLeaksAndTheChurn() throws IOException {
        plant.span("load", 0, 50, () -> buffer(1, 5000, 10, -1, false));
        buffer(2, 1000, 100, 200, false);
        buffer(3, 1000, 300, 500, true);
        buffer(4, 1000, 400, 600, true);
        assertThat(rows(View.MEMORY, "totals")).containsExactly("7000 | 400 | 4 | 8000 | 0.5 | 1 | 5000");
        assertThat(rows(View.MEMORY, "leaks")).containsExactly("load | 1 | 5000 | 5000 | 10");
        assertThat(rows(View.MEMORY, "churn")).containsExactly("(no operation) | 1000 | 3 | 3000 | 0.67");
    }

    @Test
    void theSummaryPutsTheCostliestFindingFirstAndSaysWhatToDo() throws IOException {
        plant.span("serve", 0, 500_000, this::layers);
        buffer(1, 5000, 10, -1, false);
        assertThat(rows(View.SUMMARY, "findings"))
                .satisfies(rows -> assertThat(rows.getFirst())
                        .startsWith("429040 | Operation 'serve' spends 100%")
                        .endsWith("hotpath"))
                .satisfies(rows -> assertThat(rows.get(1)).startsWith("480 |").contains("Try matmul-bias-relu"))
                .satisfies(rows -> assertThat(rows.getLast()).contains("never closed"));
    }
}
