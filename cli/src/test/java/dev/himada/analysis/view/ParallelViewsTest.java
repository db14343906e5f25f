package dev.himada.analysis.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class ParallelViewsTest extends Views {
    private void twoThreads() {
        plant.on("left").call("matmul.f32", 0, 300);
        plant.call("sum.f32", 600, 120);
        plant.on("right").call("dot.f32", 200, 150);
        plant.call("dot.f32", 360, 40);
    }

    @Test
    void concurrencyHasOverlapAndGaps() throws IOException {
        twoThreads();
        assertThat(rows(View.CONCURRENCY, "overlap"))
                .containsExactly("0 | 210 | 0.29", "1 | 410 | 0.57", "2 | 100 | 0.14");
        assertThat(rows(View.CONCURRENCY, "lanes")).containsExactly("left | 420 | 0.58", "right | 190 | 0.26");
        assertThat(rows(View.CONCURRENCY, "gaps"))
                .containsExactly("400 | 200 | dot.f32 | sum.f32", "350 | 10 | dot.f32 | dot.f32");
    }

    @Test
    void theCriticalPathCrossesThreadsAndSkipsWhatRanBesideIt() throws IOException {
        twoThreads();
        assertThat(rows(View.CRITICAL_PATH, "path")).containsExactly("720 | 460 | 0.64 | 3 | 2");
        assertThat(rows(View.CRITICAL_PATH, "kernels").getLast()).startsWith("dot.f32 | native-avx2 | 1 | 40");
    }

    @Test
    void theHotspotIsWhereMostThreadsAreBusy() throws IOException {
        twoThreads();
        query.windowNanos = 100_000;
        assertThat(rows(View.HOTSPOT, "window")).containsExactly("200 | 100 | 200 | 2");
        assertThat(rows(View.HOTSPOT, "kernels"))
                .containsExactlyInAnyOrder("matmul.f32 | 1 | 100 | 0.5", "dot.f32 | 1 | 100 | 0.5");
    }

    @Test
    void theTimelineHasALaneForEachThread() throws IOException {
        plant.on("left").call("matmul.f32", 0, 297);
        plant.call("sum.f32", 608, 112);
        plant.on("right").call("dot.f32", 202, 141);
        assertThat(rows(View.TIMELINE, "lanes"))
                .containsExactly(
                        "left | " + "A".repeat(30) + ".".repeat(30) + "c" + "C".repeat(11),
                        "right | " + ".".repeat(20) + "B".repeat(14) + "b" + ".".repeat(37));
        assertThat(rows(View.TIMELINE, "legend")).containsExactly("A | matmul.f32", "B | dot.f32", "C | sum.f32");
    }
}
