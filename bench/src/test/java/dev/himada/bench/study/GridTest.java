package dev.himada.bench.study;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.bench.peers.FmaPeakF32;
import dev.himada.tools.timing.Report;
import dev.himada.tools.workload.ElementType;
import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class GridTest {
    private static Grid grid(String family, boolean deterministic, String... only) {
        return new Grid(
                CellSelection.cells(List.of(family), List.of("10"), List.of("heap"), true),
                List.of(only),
                deterministic,
                1);
    }

    @Test
    void contendersCanBeChosen() {
        assertThat(grid("dot", true, "plain", "engine").entries)
                .extracting(Grid.Entry::contender)
                .containsExactly("engine", "deterministic", "plain");
        assertThat(grid("dot", false).entries)
                .extracting(Grid.Entry::contender)
                .contains("engine", "scalar", "lucene", "plain")
                .doesNotContain("deterministic");
    }

    @Test
    void reportsMediansAndRatios() {
        Grid grid = grid("matmul", false, "engine", "plain");
        DoubleStream.of(90, 5000, 100).forEach(grid.entries.getFirst().nanos()::add);
        grid.entries.getFirst().bytes().add(0);
        grid.entries.getLast().nanos().add(800);
        grid.peaks.get(ElementType.F32).add(FmaPeakF32.FLOPS_PER_CALL / 40);
        Report report = new Report(new CommandLine(CommandSpec.create()));

        grid.addRows(report);

        assertThat(report.markdown())
                .contains("| engine | 100 ns | 10% | 8.00x | 20.0 | 50% | 0.00 |", "FMA peak: 40.0 GFLOP/s");
    }
}
