package dev.himada.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.himada.AdaptiveEngine;
import dev.himada.bench.grid.Cell;
import dev.himada.bench.grid.CellSelection;
import dev.himada.bench.grid.ContenderKind;
import dev.himada.bench.grid.ContenderSelection;
import dev.himada.bench.grid.GridEntry;
import dev.himada.bench.grid.GridResults;
import dev.himada.bench.harness.FmaPeakF32;
import dev.himada.bench.peers.LuceneCalls;
import dev.himada.bench.report.GridJson;
import dev.himada.bench.report.GridTable;
import dev.himada.internal.Family;
import dev.himada.ops.Families;
import dev.himada.tools.terminal.Shell;
import dev.himada.tools.workload.ElementType;
import dev.himada.tools.workload.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class BenchTest {
    private static Cell cell(String family, String size, String storage) {
        return CellSelection.cells(List.of(family), List.of(size), List.of(storage), true)
                .getFirst();
    }

    @Test
    void theEngineAndThePlainLoopDoTheSameWorkInEveryFamily() {
        try (AdaptiveEngine engine = ContenderKind.builder(1).backends("scalar").start()) {
            engine.pause();
            for (Family<?> family : Families.all()) {
                // These round each activation, by at most 1/127 of the greatest.
                double rounding = family.name().startsWith("matmul-int") ? 1.0 / 127 : 0;
                List<String> sizes = switch (family.sizing().dimensions()) {
                    case 1 -> List.of("37");
                    case 2 -> List.of("37", "3x11");
                    default -> List.of("3x5x7");
                };
                for (Cell made : CellSelection.cells(
                        List.of(family.name()), sizes, List.of("heap", "off-heap", "mixed"), true)) {
                    Cell cell = Cell.decode(made.encode());
                    double plain = cell.work().plainLoop().getAsDouble();
                    assertThat(ContenderKind.call(engine, cell).getAsDouble())
                            .as("%s", cell)
                            .isCloseTo(plain, within((rounding + 1e-5) * Math.max(1, Math.abs(plain))));
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"dot,37", "score-dot,3x40x7"})
    void luceneDoesTheSameWork(String family, String size) {
        Workload work = cell(family, size, "heap").work();
        assertThat(LuceneCalls.of(work).getAsDouble())
                .isCloseTo(work.plainLoop().getAsDouble(), within(1e-5));
    }

    @Test
    void contendersCanBeChosen() {
        List<Cell> cells = List.of(cell("dot", "8", "heap"));
        try (AdaptiveEngine engine = ContenderKind.builder(1).backends("scalar").start()) {
            assertThat(ContenderSelection.entries(cells, List.of("plain", "engine"), true, engine))
                    .extracting(GridEntry::name)
                    .containsExactly("engine", "deterministic", "plain");
            assertThat(ContenderSelection.entries(cells, List.of(), false, engine))
                    .extracting(GridEntry::name)
                    .contains("engine", "scalar", "lucene", "plain")
                    .doesNotContain("deterministic");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "--family,nope,unknown family 'nope'",
        "--size,0,--size is '0'",
        "--size,2x3x4,argmax takes a number",
        "--size,65536,too large",
        "--only,nobody,--only names 'nobody'",
        "--contention,--alloc,does not take --alloc",
        "--cold,--alloc,--cold does not take --alloc",
        "--cold,--case=nope,--case is 'nope'",
        "--case,dot,--case needs --cold",
        "--peers,--regret,does not take --regret",
        "--peers,--mkl=absent.so,cannot be loaded as mkl",
        "--dispatch,--family=sum,has no family",
        "--threads,0,--threads is",
        "--storage,disk,--storage is 'disk'"
    })
    void refusesBadOptions(String option, String value, String cause) {
        StringWriter err = new StringWriter();
        int status =
                Shell.execute(new Bench(), new PrintWriter(new StringWriter()), new PrintWriter(err), option, value);
        assertThat(status).isEqualTo(2);
        assertThat(err.toString()).contains(cause).hasLineCount(1);
    }

    @Test
    void theFlagsAreThoseOfTheBaseline() throws IOException {
        assertThat(new CommandLine(new Bench()).getCommandSpec().optionsMap().keySet())
                .containsExactlyInAnyOrderElementsOf(Files.readAllLines(Path.of("../checks/api/bench-flags.txt")));
    }

    @Test
    void reportsMediansRatiosAndFailures() throws IOException {
        Cell cell = cell("matmul", "10", "heap");
        GridEntry engine = new GridEntry(cell, ContenderKind.ENGINE, "engine");
        GridEntry plain = new GridEntry(cell, ContenderKind.PLAIN, "plain");
        GridEntry broken = new GridEntry(cell, ContenderKind.VARIANT, "broken");
        GridResults results = new GridResults(List.of(engine, plain, broken));
        DoubleStream.of(90, 5000, 100)
                .forEach(time -> results.entries().get(engine).add(time, OptionalDouble.of(0)));
        results.entries().get(plain).add(800, OptionalDouble.empty());
        results.entries().get(broken).fail("it \"threw\"");
        results.peaks().get(ElementType.F32).add(FmaPeakF32.FLOPS_PER_CALL / 40, OptionalDouble.empty());

        StringWriter table = new StringWriter();
        GridTable.print(results, true, new PrintWriter(table));
        assertThat(table.toString())
                .containsPattern("engine +100 ns +10% +8.00x +20.0 +50% +0.00")
                .contains("Not run: matmul.f32 10x10x10 heap broken");
        JsonNode rows = new ObjectMapper().readTree(GridJson.of(results, 1)).get("results");
        assertThat(rows.get(0).get("nanos").asDouble()).isEqualTo(100);
        assertThat(rows.get(2).get("failure").asText()).isEqualTo("it \"threw\"");
    }
}
