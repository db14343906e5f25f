package dev.himada.call;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.api.Storage;
import dev.himada.ops.FamiliesF32;
import dev.himada.trace.Subject;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MeteredKernelTest {
    @Test
    void oneCallOfEachPeriodIsTimedAndBothOfTwoAlternatingShapesAreSeen() {
        Map<Double, Integer> timed = new HashMap<>();
        MeteredKernel<String> metered = new MeteredKernel<>(
                "kernel",
                new Subject(FamiliesF32.DOT, Storage.HEAP, "heap:2^10", "scalar", false, false),
                64,
                (from, nanos, units) -> timed.merge(units, 1, Integer::sum));

        for (int call = 0; call < 64 * 1000; call++) {
            metered.end(metered.begin(), 1, 1, call % 2 == 0 ? 600 : 1000);
        }

        assertThat(metered.count().calls()).isEqualTo(64_000);
        assertThat(metered.count().timed()).isEqualTo(1000);
        assertThat(timed.values()).hasSize(2).allMatch(count -> count > 350);
    }
}
