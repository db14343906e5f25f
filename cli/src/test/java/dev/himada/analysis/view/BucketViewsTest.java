package dev.himada.analysis.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.analysis.query.Roofline;
import dev.himada.analysis.stats.ShapeRange;
import dev.himada.trace.CallEvent;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BucketViewsTest extends Views {
    /** Plants a call for each number of rows from 5 to 200, whose time is proportional to its work. */
    private static void sentences(Plant into, String variant, double microsPerRow, boolean named) {
        for (int rows = 200; rows >= 5; rows--) {
            CallEvent call = into.call("matmul.f32", 1000.0 * (200 - rows), microsPerRow * rows);
            call.variant = variant;
            call.shape = rows + "x384x384";
            call.bucket = !named ? "" : rows <= 99 ? "heap:wide:2^24" : "heap:square:2^26";
            call.flops = 2L * rows * 384 * 384;
            call.bytes = 4L * (2 * rows + 384) * 384;
        }
    }

    @Test
    void manyShapesGiveARowForEachBucket() throws IOException {
        sentences(plant, "native-avx2", 2, true);
        Roofline.Ceiling ceiling = new Roofline.Ceiling(200, 400);
        query.roofline =
                () -> Optional.of(new Roofline(ceiling, ceiling, List.of(new Roofline.BandwidthLevel(1, ceiling))));
        for (View view :
                List.of(View.ROOFLINE, View.BOUND, View.BANDWIDTH, View.VARIANCE, View.WARMUP, View.OUTLIERS)) {
            assertThat(rows(view, "kernels"))
                    .as(view.label())
                    .hasSize(2)
                    .anyMatch(row -> row.contains("| 5..99x384x384 |"))
                    .anyMatch(row -> row.contains("| 100..200x384x384 |"));
            assertThat(answer(view).notes()).anyMatch(note -> note.contains("scaled"));
        }
    }

    @Test
    void moreWorkIsNeitherVarianceNorWarmUpNorAnOutlier() throws IOException {
        sentences(plant, "native-avx2", 2, true);
        assertThat(rows(View.VARIANCE, "kernels"))
                .contains("matmul.f32 | 5..99x384x384 | 95 | 104 | 104 | 0 | 0 | 104 | 104");
        assertThat(rows(View.WARMUP, "kernels")).contains("matmul.f32 | 5..99x384x384 | 95 | 0 | 104 | 104 | 0");
        assertThat(rows(View.OUTLIERS, "kernels")).allMatch(row -> row.contains("| none |"));
    }

    @Test
    void variantsAreComparedWithinBuckets() throws IOException {
        sentences(plant, "native-avx2", 2, true);
        sentences(plant.on("other"), "scalar", 4, true);
        assertThat(rows(View.COMPARE, "shapes", "native", "scalar"))
                .containsExactly("100..200x384x384 | 300 | 600 | 1", "5..99x384x384 | 104 | 208 | 1");
    }

    @Test
    void aBaselineThatNamesNoBucketsIsStillCompared() throws IOException {
        Plant before = new Plant();
        sentences(before, "native-avx2", 2, false);
        sentences(plant, "native-avx2", 3, true);
        query.baseline = before.trace(folder);
        assertThat(rows(View.REGRESSIONS, "kernels", "before"))
                .hasSize(6)
                .allMatch(row -> row.contains("| 0.5 |") && row.endsWith("regressed"));
    }

    @Test
    void aRangeCoversEachSide() {
        assertThat(ShapeRange.of(List.of("768", "4x600"))).isEqualTo("1..4x600..768");
    }
}
