package dev.himada.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import dev.himada.bench.grid.ContenderKind;
import dev.himada.bench.peers.TrialContender;
import dev.himada.bench.peers.TrialOperands;
import dev.himada.bench.report.PeersChart;
import dev.himada.bench.report.StudyTable;
import dev.himada.bench.study.Study;
import dev.himada.bench.study.StudyTrial;
import dev.himada.bench.study.TrialResults;
import dev.himada.bench.study.TrialSelection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StudyTest {
    private static StudyTrial trial(String family, String size) {
        return new TrialSelection(Study.PEERS, true, Map.of())
                .select(List.of(family), List.of(size), List.of(1))
                .getFirst();
    }

    @ParameterizedTest
    @CsvSource({"dot,37", "gemv,5x11", "matmul,3x5x7", "softmax,37", "sum,37", "argmax,37", "clamp,37", "add,37"})
    void everyPeerAgreesWithTheEngineAndAnIdleOneDoesNot(String operation, String size) {
        try (AdaptiveEngine engine = ContenderKind.builder(1).backends("scalar").start()) {
            for (String type : List.of(".f32", ".f64")) {
                TrialOperands operands =
                        TrialOperands.of(trial(operation + type, size).work());
                List<TrialContender> peers = operands.peers(1, Map.of());
                operands.move(new Random(1));
                Predicate<DoubleSupplier> agrees = operands.agreementWith(operands.engine(engine));
                assertThat(peers).isNotEmpty().allMatch(peer -> agrees.test(peer.call()));
                assertThat(agrees.test(() -> 0)).isFalse();
            }
        }
    }

    @Test
    void ratiosAreTakenRoundByRoundAndALossIsReported() {
        List<TrialResults> all = List.of(new TrialResults(
                trial("matmul", "100"),
                "scalar",
                List.of(
                        new TrialResults.Times("engine", TrialContender.Role.ENGINE, List.of(100.0, 200.0, 400.0)),
                        new TrialResults.Times("netlib", TrialContender.Role.RIVAL, List.of(80.0, 400.0, 320.0)),
                        new TrialResults.Times(
                                "FMA peak", TrialContender.Role.ARITHMETIC, List.of(50.0, 100.0, 200.0))),
                Map.of("plain", "too slow")));
        assertThat(StudyTable.cells(Study.PEERS, all).markdown())
                .contains("| 200 ns | too slow | 320 ns | netlib | 0.80x | 0% | 10000 GFLOP/s | 25% |");
        assertThat(StudyTable.verdicts(Study.PEERS, all).markdown())
                .contains("| 0.80 at matmul.f32 100^3 | 0.80 | missed |", "not measured")
                .containsOnlyOnce("| met |");
        assertThat(PeersChart.of(all)).contains("class='loss'", "0.80x");
    }

    @Test
    void severalThreadsRunOnlyTheLargerCells() {
        assertThat(new TrialSelection(Study.PEERS, true, Map.of()).select(List.of("dot.f32"), List.of(), List.of(2)))
                .extracting(StudyTrial::size)
                .containsExactly("65536", "16777216");
    }
}
