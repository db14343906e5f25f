package dev.himada.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.himada.AdaptiveEngine;
import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.Roofline;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.trace.History;
import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.trace.TraceFile;
import dev.himada.analysis.view.View;
import dev.himada.api.Storage;
import dev.himada.cli.status.Rooflines;
import dev.himada.internal.Sizing;
import dev.himada.ops.Families;
import dev.himada.settings.Setting;
import dev.himada.store.AdaptLog;
import dev.himada.store.LogEvent;
import dev.himada.store.Profile;
import dev.himada.store.ProfileFormat;
import dev.himada.store.Telemetry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** What a release offered and stored goes on working. The sample files are never written again. */
class PromisesTest {
    private static final Path SAMPLES = Path.of("src/test/resources/formats/v1");
    private static final Path TRACE = SAMPLES.resolve("trace.jfr");
    private static final Path BASELINE = Path.of("../checks/api/surface.txt");

    /** The keys of these objects are data, such as the names of families. */
    private static final Set<String> MAPS = Set.of(
            "families",
            "launches",
            "launch_nanos",
            "fallbacks",
            "solves",
            "solve_fallbacks",
            "machine",
            "nanos",
            "total_rows");

    @TempDir
    Path home;

    private final Set<String> surface = new TreeSet<>();

    @Test
    void theFirstLogOpens() throws IOException {
        List<LogEvent> events = AdaptLog.read(SAMPLES.resolve("adapt.json"));
        assertThat(events).extracting(event -> event.text("family")).containsExactly("matmul.f32", "relu.f32");
        assertThat(events)
                .allMatch(event -> event.time().isPresent() && event.kind().equals("startup"));
        assertThat(new ObjectMapper()
                        .readTree(Outcome.of("adapt-log", "--file", SAMPLES.resolve("adapt.json"), "--json")
                                .out()))
                .isEqualTo(new ObjectMapper()
                        .readTree(SAMPLES.resolve("adapt.json").toFile()));
    }

    @Test
    void theFirstProfileOpensWholeAndItsBucketsMeanTheSame() throws IOException {
        Profile profile = ProfileFormat.read(SAMPLES.resolve("profile.json"));
        assertThat(new ObjectMapper().readTree(ProfileFormat.write(profile)))
                .isEqualTo(new ObjectMapper()
                        .readTree(SAMPLES.resolve("profile.json").toFile()));
        assertThat(profile.entries()).hasSize(2).allSatisfy(entry -> {
            Sizing sizing = Families.named(entry.family()).sizing();
            assertThat(entry.bucket())
                    .isEqualTo("heap:" + sizing.label(sizing.bucket(entry.race().shape())));
        });
    }

    @Test
    void theFirstTelemetryOpens() throws IOException {
        assertThat(Telemetry.read(SAMPLES.resolve("telemetry.json")))
                .containsExactly(
                        new Telemetry.Use("matmul.f32", Storage.HEAP, "24x24x24", 11),
                        new Telemetry.Use("relu.f32", Storage.HEAP, "576", 11));
    }

    @Test
    void theFirstTraceOpensWhole() throws IOException {
        Trace trace = TraceFile.read(TRACE);
        History history = trace.history();
        assertThat(List.of(
                        trace.calls(),
                        trace.spans(),
                        trace.launches(),
                        trace.transfers(),
                        trace.allocations(),
                        history.races(),
                        history.switches()))
                .extracting(List::size)
                .containsExactly(23, 11, 1, 2, 4, 2, 2);
        assertThat(history.readings()).isNotEmpty().allMatch(reading -> reading.celsius() == 79);
        assertThat(trace.caveats()).isEmpty();
    }

    @Test
    void commandsSettingsFamiliesAndJsonKeysMatchTheBaseline() throws IOException {
        commands(new CommandLine(new Himada()));
        Stream.of(Setting.values()).forEach(setting -> surface.add("setting " + setting.property()));
        Families.all().forEach(family -> surface.add("family " + family.name()));
        Path info = Files.writeString(
                home.resolve("info.json"),
                Outcome.of("info", "--json", "--home", home).out());
        keys("info", Files.readString(info));
        keys(
                "calibrate",
                Outcome.of("calibrate", TRACE, "--json", "--home", home).out());
        keys(
                "adapt-log",
                Outcome.of("adapt-log", "--file", SAMPLES.resolve("adapt.json"), "--json")
                        .out());
        keys("analyze", Outcome.of("analyze", TRACE, "--json").out());
        views(Rooflines.read(info));
        try (AdaptiveEngine engine = AdaptiveEngine.builder()
                .home(home.resolve("new"))
                .backends("scalar")
                .startupBudget(Duration.ZERO)
                .start()) {
            engine.sum(new float[100]);
            engine.tune();
            keys("telemetry", engine.snapshot().toJson());
        }

        Path current = Files.write(Path.of("target/surface.txt"), surface);
        List<String> released = Files.readAllLines(BASELINE);
        assertThat(released)
                .filteredOn(line -> !surface.contains(line))
                .as("released, and now gone")
                .isEmpty();
        assertThat(surface)
                .filteredOn(line -> !released.contains(line))
                .as("new: to keep them for good, copy cli/%s to api", current)
                .isEmpty();
    }

    private void commands(CommandLine command) {
        String name = "command " + command.getCommandSpec().qualifiedName();
        surface.add(name);
        command.getCommandSpec().options().stream()
                .filter(option -> !option.inherited())
                .flatMap(option -> Stream.of(option.names()))
                .forEach(flag -> surface.add(name + " " + flag));
        command.getSubcommands().values().forEach(this::commands);
    }

    private void views(Roofline roofline) throws IOException {
        Trace trace = TraceFile.read(TRACE);
        for (View view : View.values()) {
            Query query = new Query();
            query.roofline = () -> Optional.of(roofline);
            query.baseline = trace;
            query.names = view == View.COMPARE ? List.of("relu", "relu") : List.of("encode", "encode");
            for (boolean byOperation : new boolean[] {false, true}) {
                query.byOperation = byOperation;
                ViewAnswer answer = view.answer(trace, query);
                assertThat(answer.lacking()).as(view.label()).isEmpty();
                answer.sections()
                        .forEach(section -> section.columns()
                                .forEach(column -> surface.add("view " + view.label() + " " + section.name() + "."
                                        + String.join("_", column.words()))));
            }
        }
    }

    private void keys(String output, String json) throws IOException {
        keys("json " + output + " ", "", new ObjectMapper().readTree(json));
    }

    private void keys(String path, String name, JsonNode node) {
        if (node.isArray()) {
            node.forEach(item -> keys(path, "", item));
        } else {
            node.forEachEntry((key, value) -> {
                String next = path + (MAPS.contains(name) ? "*" : key);
                if (!MAPS.contains(name)) {
                    surface.add(next);
                }
                keys(next + ".", key, value);
            });
        }
    }
}
