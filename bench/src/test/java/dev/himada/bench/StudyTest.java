package dev.himada.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StudyTest {
    private static Trial trial(String family, String size) {
        return new Trials(Study.PEERS, true, Map.of())
                .select(List.of(family), List.of(size), List.of(1))
                .getFirst();
    }

    @ParameterizedTest
    @CsvSource({"dot,37", "gemv,5x11", "matmul,3x5x7", "softmax,37", "sum,37", "argmax,37", "clamp,37", "add,37"})
    void everyPeerAgreesWithTheEngineAndAnIdleOneDoesNot(String operation, String size) {
        try (AdaptiveEngine engine = Contender.builder(1).backends("scalar").start()) {
            for (String type : List.of(".f32", ".f64")) {
                Stage stage = Stage.of(trial(operation + type, size).work());
                List<Lane> peers = stage.peers(1, Map.of());
                stage.move(new Random(1));
                Predicate<DoubleSupplier> agrees = stage.agreementWith(stage.engine(engine));
                assertThat(peers).isNotEmpty().allMatch(peer -> agrees.test(peer.call()));
                assertThat(agrees.test(() -> 0)).isFalse();
            }
        }
    }

    @Test
    void ratiosAreTakenRoundByRoundAndALossIsReported() {
        List<Laps> all = List.of(new Laps(
                trial("matmul", "100"),
                "scalar",
                List.of(
                        new Laps.Times("engine", Lane.Role.ENGINE, List.of(100.0, 200.0, 400.0)),
                        new Laps.Times("netlib", Lane.Role.RIVAL, List.of(80.0, 400.0, 320.0)),
                        new Laps.Times("FMA peak", Lane.Role.ARITHMETIC, List.of(50.0, 100.0, 200.0))),
                Map.of("plain", "too slow")));
        assertThat(Sheet.cells(Study.PEERS, all).markdown())
                .contains("| 200 ns | too slow | 320 ns | netlib | 0.80x | 0% | 10000 GFLOP/s | 50% |");
        assertThat(Sheet.verdicts(Study.PEERS, all).markdown())
                .contains("| 0.80 at matmul.f32 100^3 | 0.80 | missed |", "not measured")
                .doesNotContain("| met |");
        assertThat(Chart.of(all)).contains("class='loss'", "0.80x");
    }

    @Test
    void severalThreadsRunOnlyTheLargerCells() {
        assertThat(new Trials(Study.PEERS, true, Map.of()).select(List.of("dot.f32"), List.of(), List.of(2)))
                .extracting(Trial::size)
                .containsExactly("65536", "16777216");
    }
}
