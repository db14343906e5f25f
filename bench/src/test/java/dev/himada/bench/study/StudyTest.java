package dev.himada.bench.study;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import dev.himada.bench.peers.TrialOperands;
import dev.himada.tools.timing.Report;
import dev.himada.tools.timing.ReportRow;
import dev.himada.tools.timing.Samples;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class StudyTest {
    private static StudyTrial trial(String family, String size) {
        return new TrialSelection(Study.PEERS, true, Map.of())
                .select(List.of(family), List.of(size), List.of(1))
                .getFirst();
    }

    @ParameterizedTest
    @CsvSource({"dot,37", "gemv,5x11", "matmul,3x5x7", "softmax,37", "sum,37", "argmax,37", "clamp,37", "add,37"})
    void everyPeerAgreesWithTheEngineAndAnIdleOneDoesNot(String operation, String size) {
        try (AdaptiveEngine engine = Cell.builder(1).backends("scalar").start()) {
            for (String type : List.of(".f32", ".f64")) {
                TrialOperands operands =
                        TrialOperands.of(trial(operation + type, size).work());
                Map<String, DoubleSupplier> peers = operands.peers(1, Map.of());
                operands.move(new Random(1));
                Predicate<DoubleSupplier> agrees = operands.agreementWith(operands.engine(engine));
                assertThat(peers.values()).isNotEmpty().allMatch(agrees);
                assertThat(agrees.test(() -> 0)).isFalse();
            }
        }
    }

    @Test
    void ratiosAreTakenRoundByRoundAndALossIsReported() {
        Map<String, Samples> times = Map.of(
                "engine", Samples.of(100, 200, 400),
                "netlib", Samples.of(80, 400, 320),
                "read one vector", Samples.of(10, 20, 40),
                "FMA peak", Samples.of(50, 100, 200));
        ReportRow row = new ReportRow()
                .text("family", "matmul.f32")
                .aligned("size", "100^3")
                .count("threads", 1);
        Report report = new Report(new CommandLine(CommandSpec.create()));

        report.add(PeerStudy.addFigures(row, trial("matmul", "100").work(), times, Set.of("netlib"), Set.of("plain")));

        assertThat(report.markdown()).contains("| 200 ns | too slow | 320 ns | netlib | 0.80x | 0% | 10000 | 25% |");
        assertThat(PeerStudy.chart(report)).contains("class='loss'", "0.80x");
    }

    @Test
    void severalThreadsRunOnlyTheLargerCells() {
        assertThat(new TrialSelection(Study.PEERS, true, Map.of()).select(List.of("dot.f32"), List.of(), List.of(2)))
                .extracting(StudyTrial::size)
                .containsExactly("65536", "16777216");
    }
}
