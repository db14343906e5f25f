package dev.himada.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Storage;
import dev.himada.bench.peers.LuceneCalls;
import dev.himada.bench.study.Cell;
import dev.himada.bench.study.CellSelection;
import dev.himada.internal.Family;
import dev.himada.ops.Families;
import dev.himada.tools.terminal.Shell;
import dev.himada.tools.workload.Operands;
import dev.himada.tools.workload.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.DoubleSupplier;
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

    private static double[] answer(Operands operands, DoubleSupplier call) {
        double result = call.getAsDouble();
        return DoubleStream.concat(DoubleStream.of(result), DoubleStream.of(operands.output()))
                .toArray();
    }

    @Test
    void theEngineAndThePlainLoopDoTheSameWorkInEveryFamily() {
        try (AdaptiveEngine engine = Cell.builder(1).backends("scalar").start()) {
            engine.pause();
            for (Family<?> family : Families.all().stream()
                    .filter(one -> !one.name().startsWith("formula"))
                    .toList()) {
                // These round each activation, by at most 1/127 of the greatest.
                double rounding = family.name().startsWith("matmul-int") ? 1.0 / 127 : 0;
                List<String> sizes = switch (family.sizing().dimensions()) {
                    case 1 -> List.of("37");
                    case 2 -> List.of("37", "3x11");
                    default -> List.of("3x5x7");
                };
                for (Cell cell : CellSelection.cells(
                        List.of(family.name()), sizes, List.of("heap", "off-heap", "mixed"), true)) {

                    Operands arrays = Operands.of(cell.work(), Storage.HEAP);
                    double[] plain = answer(arrays, arrays.plainLoop());
                    double greatest =
                            DoubleStream.of(plain).map(Math::abs).max().orElseThrow();
                    Operands operands = cell.operands();
                    assertThat(answer(operands, operands.call(engine)))
                            .as("%s", cell)
                            .containsExactly(plain, within((rounding + 1e-5) * Math.max(1, greatest)));
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"dot,37", "score-dot,3x40x7"})
    void luceneDoesTheSameWork(String family, String size) {
        Workload work = cell(family, size, "heap").work();
        Operands operands = Operands.of(work, Storage.HEAP);
        double[] plain = answer(operands, operands.plainLoop());
        assertThat(LuceneCalls.of(work).getAsDouble()).isCloseTo(plain[plain.length - 1], within(1e-5));
    }

    @ParameterizedTest
    @CsvSource({
        "--family,nope,there is no family \"nope\"",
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
}
