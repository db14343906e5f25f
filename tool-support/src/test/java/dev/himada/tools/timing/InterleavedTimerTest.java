package dev.himada.tools.timing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InterleavedTimerTest {
    @Test
    void timingStartsOnceNobodyImprovesAndEveryoneGetsATurnInEachRound() {
        StringBuilder order = new StringBuilder();
        Iterator<Double> compiling =
                Stream.iterate(800.0, nanos -> Math.max(100, nanos / 2)).iterator();
        List<Turn> turns = List.of(
                () -> {
                    order.append('a');
                    return compiling.next();
                },
                () -> {
                    order.append('b');
                    return 50;
                });

        List<Samples> times = new InterleavedTimer(turns)
                .beforeEachRound(random -> order.append(' '))
                .settle(2)
                .run(8, Duration.ZERO);

        assertThat(order).matches("( ab){6}( ab| ba){8}").contains("ba");
        assertThat(times.getFirst().over(times.getLast()).values()).hasSize(8).containsOnly(2.0);
    }
}
