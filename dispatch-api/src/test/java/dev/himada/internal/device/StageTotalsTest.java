package dev.himada.internal.device;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.function.LongBinaryOperator;
import org.junit.jupiter.api.Test;

class StageTotalsTest {
    @Test
    void everyFieldMergesByItsRule() throws ReflectiveOperationException {
        Map<String, LongBinaryOperator> rules = Map.of(
                "count", Long::sum,
                "bytes", Long::sum,
                "hostNanos", Long::sum,
                "deviceNanos", Long::sum,
                "longestNanos", Math::max);
        StageTotals a = new StageTotals(1, 2, 3, 4, 5);
        StageTotals b = new StageTotals(10, 20, 30, 40, 50);
        for (var field : StageTotals.class.getRecordComponents()) {
            var read = field.getAccessor();
            assertThat(rules).containsKey(field.getName());
            assertThat(read.invoke(a.merge(b)))
                    .isEqualTo(rules.get(field.getName()).applyAsLong((long) read.invoke(a), (long) read.invoke(b)));
        }
    }

    @Test
    void sumsSaturate() {
        long most = Long.MAX_VALUE;
        StageTotals full = new StageTotals(most, most, most, most, most);
        assertThat(full.merge(new StageTotals(1, 1, most, 1, 1))).isEqualTo(full);
    }
}
