package dev.himada.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.himada.AdaptiveEngine;
import dev.himada.cli.shell.Shell;
import dev.himada.cli.tensor.ElementType;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BenchTest {
    private static Cell cell(String family, String size, String storage) {
        return Grid.cells(List.of(family), List.of(size), List.of(storage), true)
                .getFirst();
    }

    @ParameterizedTest
    @ValueSource(strings = {"dot", "sum", "min", "max", "argmax", "clamp", "softmax", "matmul", "dot.f64"})
    void theEngineAndThePlainLoopDoTheSameWork(String family) {
        try (AdaptiveEngine engine = Contender.builder(1).backends("scalar").start()) {
            for (String storage : List.of("heap", "off-heap", "mixed")) {
                Cell cell = Cell.decode(cell(family, family.equals("matmul") ? "3x5x7" : "37", storage)
                        .encode());
                DoubleSupplier call =
                        family.endsWith("f64") ? EngineCallsF64.of(engine, cell) : EngineCallsF32.of(engine, cell);
                assertThat(call.getAsDouble()).isCloseTo(cell.work().plainLoop().getAsDouble(), within(1e-5));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "--family,nope,unknown family 'nope'",
        "--size,0,--size is '0'",
        "--size,2x3x4,argmax takes a number",
        "--size,65536,too large",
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
    void reportsMediansRatiosAndFailures() throws IOException {
        Cell cell = cell("matmul", "10", "heap");
        Entry engine = new Entry(cell, Contender.ENGINE, "engine");
        Entry plain = new Entry(cell, Contender.PLAIN, "plain");
        Entry broken = new Entry(cell, Contender.VARIANT, "broken");
        Results results = new Results(List.of(engine, plain, broken));
        DoubleStream.of(90, 5000, 100)
                .forEach(time -> results.entries().get(engine).add(time, OptionalDouble.of(0)));
        results.entries().get(plain).add(800, OptionalDouble.empty());
        results.entries().get(broken).fail("it \"threw\"");
        results.peaks().get(ElementType.F32).add(FmaPeakF32.FLOPS_PER_CALL / 40, OptionalDouble.empty());

        StringWriter table = new StringWriter();
        TableReport.print(results, true, new PrintWriter(table));
        assertThat(table.toString())
                .containsPattern("engine +100 ns +10% +8.00x +20.0 +50% +0.00")
                .contains("Not run: matmul.f32 10x10x10 heap broken");
        JsonNode rows = new ObjectMapper().readTree(JsonReport.of(results, 1)).get("results");
        assertThat(rows.get(0).get("nanos").asDouble()).isEqualTo(100);
        assertThat(rows.get(2).get("failure").asText()).isEqualTo("it \"threw\"");
    }
}
