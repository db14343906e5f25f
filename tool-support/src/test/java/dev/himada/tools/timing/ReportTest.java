package dev.himada.tools.timing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.himada.tools.terminal.CommandException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class ReportTest {
    @Test
    void aFailedStepIsListedAndTheOthersAreKept(@TempDir Path folder) throws IOException {
        StringWriter out = new StringWriter();
        Report report = new Report(new CommandLine(CommandSpec.create())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(new StringWriter())));
        Path file = folder.resolve("results.json");
        report.saveTo(file, Report::json);
        ReportRow row = new ReportRow()
                .text("work", "dot")
                .time("its time", Samples.of(90, 5000, 100))
                .ratio("unknown", Double.NaN);

        report.run(List.of(
                new Report.Step("broken", () -> {
                    throw CommandException.failed("it \"threw\"\033");
                }),
                new Report.Step("sound", () -> report.add(row))));

        JsonNode json = new ObjectMapper().readTree(Files.readString(file));
        assertThat(json.at("/results/0"))
                .hasToString("{\"work\":\"dot\",\"its_time\":100.0,\"samples\":{\"its_time\":[90.0,5000.0,100.0]}}");
        assertThat(json.at("/failures/0").asText()).startsWith("Not run: broken: it \"threw\"");
        assertThatThrownBy(report::finish).hasMessage("1 of the benchmarks did not run");
        assertThat(out.toString())
                .containsPattern("dot +100 ns")
                .contains("Not run: broken")
                .doesNotContain("unknown", "\033");
    }
}
