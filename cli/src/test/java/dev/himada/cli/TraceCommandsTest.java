package dev.himada.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.himada.AdaptiveEngine;
import dev.himada.analysis.view.View;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Recording;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Takes one real recording through every command that reads one. */
class TraceCommandsTest {
    private static final String NASTY = "</script><b>\u001b[2J";
    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir
    static Path home;

    private static Path trace;
    private static Path telemetry;
    private static Path info;

    static final class Program {
        public static void main(String[] args) {
            try (AdaptiveEngine engine = AdaptiveEngine.builder()
                    .persist(false)
                    .startupBudget(Duration.ZERO)
                    .backends("scalar")
                    .start()) {
                float[] a = new float[24 * 24];
                float[] c = new float[a.length];
                for (int i = 0; i < 50; i++) {
                    try (var unused = engine.span(NASTY)) {
                        engine.matmul(a, a, c, 24);
                        engine.relu(c, c);
                    }
                }
                engine.tune();
                List<Throwable> unused = List.of(new IllegalStateException("open-sesame"), new Error("open-sesame"));
                engine.device().upload(a).close();
            }
        }
    }

    /** Ends the script that started it, and only then itself. */
    static final class Orphan {
        public static void main(String[] args) {
            Program.main(args);
            ProcessHandle script = ProcessHandle.current().parent().orElseThrow();
            script.destroy();
            script.onExit().join();
        }
    }

    private static Outcome record(Path file, Object... more) {
        List<Object> words = new ArrayList<>(List.of("record", "-o", file));
        words.addAll(List.of(more));
        return Outcome.of(words.toArray());
    }

    private static Path java() {
        return Path.of(System.getProperty("java.home"), "bin", "java");
    }

    @BeforeAll
    static void recordAndMeasure() throws IOException {
        trace = home.resolve("a run, recorded.jfr");
        telemetry = home.resolve("telemetry.json");
        Outcome recorded = record(
                trace,
                "--call-sites",
                "--",
                java(),
                "-Dhimada.home=" + home,
                "-Dpassword=open-sesame",
                "-XX:OnError=echo open-sesame",
                "-Dhimada.telemetry.out=" + telemetry,
                "-cp",
                System.getProperty("java.class.path"),
                Program.class.getName());
        assertThat(recorded.status()).as(recorded.err()).isZero();
        info = Files.writeString(
                home.resolve("info.json"),
                Outcome.of("info", "--home", home, "--json").out());
    }

    private static Outcome analyze(View view, Object... more) {
        List<Object> words = new ArrayList<>(List.of("analyze", trace, view.label(), "--roofline", info));
        words.addAll(
                switch (view) {
                    case COMPARE -> List.of("matmul", "relu");
                    case IDLE_BETWEEN -> List.of(NASTY, NASTY);
                    case REGRESSIONS -> List.of(trace);
                    default -> List.of();
                });
        words.addAll(List.of(more));
        return Outcome.of(words.toArray());
    }

    @ParameterizedTest
    @EnumSource
    void everyViewAnswersAsTextAndAsJson(View view) throws IOException {
        Outcome text = analyze(view);
        assertThat(text.status()).as(text.err()).isZero();
        assertThat(text.out()).isNotBlank().doesNotContain("\u001b", "NaN", "sampled", "truncated");

        JsonNode json = JSON.readTree(
                analyze(view, "--json", "--limit", 1, "--kernel", "scalar").out());
        assertThat(json.path("view").asText()).isEqualTo(view.label());
        assertThat(json.path("missing").isNull()).isEqualTo(view != View.OCCUPANCY);
        json.path("total_rows")
                .forEachEntry((name, total) -> assertThat(json.path(name)).hasSize(Math.min(1, total.intValue())));
    }

    @Test
    void theAnswersAreThoseOfTheProgram() throws IOException {
        assertThat(Outcome.of("analyze", trace).out()).contains("Try matmul-bias-relu");
        assertThat(analyze(View.SOURCE).out()).contains("TraceCommandsTest$Program.main:");
        JsonNode operation = JSON.readTree(
                        analyze(View.TOP, "--by", "operation", "--json").out())
                .at("/operations/0");
        assertThat(operation.path("operation").asText()).isEqualTo(NASTY);
        assertThat(operation.path("runs").asInt()).isEqualTo(50);
    }

    @Test
    void aTraceThatMarksNoFallbacksStillShowsItsRaces() throws IOException {
        JsonNode json =
                JSON.readTree(Outcome.of("analyze", "src/test/resources/formats/v1/trace.jfr", "tuning", "--json")
                        .out());
        assertThat(json.at("/totals/0/races").asInt()).isEqualTo(2);
        assertThat(json.at("/totals/0/fallback_nanos").isNull()).isTrue();
        assertThat(json.path("notes").toString()).contains("does not mark calls on a fallback");
    }

    @Test
    void aRegressionGivesStatusOne() throws IOException {
        Path slower = home.resolve("slower.jfr");
        try (Recording recording = new Recording()) {
            recording.start();
            try (AdaptiveEngine engine = AdaptiveEngine.builder()
                            .home(home)
                            .persist(false)
                            .backends("scalar")
                            .start();
                    var unused = engine.span(NASTY)) {
                engine.sum(new float[1 << 20]);
                LockSupport.parkNanos(300_000_000);
            }
            recording.dump(slower);
        }
        Outcome outcome = Outcome.of("analyze", slower, "regressions", trace);
        assertThat(outcome.status()).isOne();
        assertThat(outcome.out()).contains("regressed", "sampled");
        assertThat(Outcome.of("analyze", slower, "regressions", trace, "--absolute", "100s")
                        .status())
                .isZero();
    }

    @Test
    void perfettoGetsASliceForEachCall() throws IOException {
        JsonNode events = JSON.readTree(
                        Outcome.of("analyze", trace, "--export", "perfetto").out())
                .path("traceEvents");
        assertThat(events)
                .filteredOn(event -> event.path("cat").asText().equals("kernel"))
                .hasSize(100)
                .allMatch(event -> event.path("dur").asDouble() > 0);
        assertThat(events.findValuesAsText("name")).contains(NASTY, "thread_name", "main");
    }

    @Test
    void theReportIsSelfContainedAndKeepsNamesAsText() throws IOException {
        Path page = home.resolve("report.html");
        assertThat(Outcome.of("report", trace, "-o", page, "--home", home, "--roofline", info)
                        .status())
                .isZero();
        assertThat(Files.readString(page))
                .contains(
                        "&lt;/script&gt;&lt;b&gt;",
                        "matmul-bias-relu",
                        "matmul.f32 heap:square",
                        "The costliest kernels",
                        "Latency")
                .doesNotContain("<script", "<b>", "\u001b", "http:", "https:", "NaN");
    }

    @Test
    void calibrationSavesTheShapesThatWereUsedUnlessItIsADryRun(@TempDir Path other) throws IOException {
        JsonNode dry = JSON.readTree(Outcome.of("calibrate", trace, "--home", other, "--dry-run", "--json")
                .out());
        assertThat(dry.path("costs").findValuesAsText("shape")).containsExactlyInAnyOrder("24x24x24", "576");
        assertThat(dry.path("costs").findValuesAsText("calls")).containsOnly("50");
        assertThat(dry.path("change_percent").asDouble()).isNotPositive();
        assertThat(dry.path("thresholds")).isNotEmpty();
        assertThat(other).isEmptyDirectory();

        Outcome.of("tune", "--home", other, "--family", "relu.f32", "--size", 1024, "--quick");
        assertThat(Outcome.of("calibrate", telemetry, "--home", other).out()).contains("Saved 2 buckets");
        assertThat(Outcome.of("profile", "show", "--home", other).out()).containsPattern("relu.f32.* 576 ");

        Path page = other.resolve("report.html");
        assertThat(Outcome.of("report", "-o", page, "--home", other, "--roofline", info)
                        .status())
                .isZero();
        assertThat(Files.readString(page))
                .contains("the profile and the log", "relu.f32 heap", "Each bucket&#39;s winner");
    }

    @Test
    void infoHasTheRooflineAndSaysWhereChoicesComeFrom(@TempDir Path other) throws IOException {
        JsonNode fresh = JSON.readTree(info.toFile());
        assertThat(fresh.at("/roofline/f32_gflops/one_thread").asDouble()).isPositive();
        assertThat(fresh.path("thresholds").findValuesAsText("source")).containsOnly("default");
        assertThat(fresh.at("/profile/age_seconds").isNull()).isTrue();
        assertThat(fresh.path("backends").findValuesAsText("name")).contains("native", "cuda");

        Outcome.of("tune", "--home", other, "--family", "relu.f32", "--size", 1024, "--quick");
        System.setProperty("himada.pin", "sum.f64=scalar");
        try {
            assertThat(Outcome.of("info", "--home", other).out())
                    .containsPattern("relu.f32 +heap +513 +\\S+ +profile")
                    .containsPattern("sum.f64 +heap +0 +scalar +override")
                    .containsPattern("profile age .* 1 buckets");
        } finally {
            System.clearProperty("himada.pin");
        }
    }

    @Test
    void devicesSaysWhyEachKindIsOrIsNotUsed() {
        assertThat(Outcome.of("devices", "--home", home).out())
                .containsPattern("(?m)^cuda")
                .containsPattern("(?m)^opencl")
                .contains("In use: ");
    }

    @Test
    void badInputIsRefusedInOneLineAndNothingIsLost() throws IOException {
        byte[] whole = Files.readAllBytes(trace);
        Path cut = Files.write(home.resolve("cut.jfr"), Arrays.copyOf(whole, whole.length / 2));
        Outcome.of("analyze", cut).assertRefused("cut.jfr", "cut off");
        Outcome.of("analyze", info).assertRefused("not a Flight Recorder recording");
        Outcome.of("analyze", home.resolve("none.jfr")).assertRefused("no such file");
        Outcome.of("analyze", trace, "tops").assertRefused("no view 'tops'", "critical-path");
        Outcome.of("analyze", trace, "compare", "dot").assertRefused("compare KERNEL KERNEL");
        Outcome.of("analyze", trace, "hotspot", "--window", "5").assertRefused("--window");
        Outcome.of("analyze", trace, "roofline", "--roofline", telemetry).assertRefused("no roofline");
        Outcome.of("report", trace, "-o", trace).assertRefused("it is the input");
        Outcome.of("analyze", cut, "regressions", trace, "-o", trace).assertRefused("it is the input");
        Outcome.of("report", trace, "-o", info, "--roofline", info).assertRefused("it is the input");
        Outcome.of("calibrate", info).assertRefused("not telemetry");
        record(trace, "--sample", 3, "--", java()).assertRefused("power of two");
        record(trace, "--", home.resolve("no-such-program")).assertRefused("no-such-program");
        assertThat(record(trace, "--", "false").err()).contains("nothing was recorded", "status 1");
        assertThat(trace).hasBinaryContent(whole);
    }

    @Test
    void aTraceLacksThePropertiesOnTheCommandLine() throws IOException {
        assertThat(Files.readString(trace, StandardCharsets.ISO_8859_1).contains("open-sesame"))
                .isFalse();
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aScriptThatASignalEndsStillLeavesItsTrace() {
        Path file = home.resolve("signalled.jfr");
        Outcome outcome = record(
                file,
                "--",
                "sh",
                "-c",
                "\"$@\"; true",
                "sh",
                java(),
                "-Dhimada.home=" + home,
                "-cp",
                System.getProperty("java.class.path"),
                Orphan.class.getName());
        assertThat(outcome.err()).contains("Recorded", "status 143");
        assertThat(Outcome.of("analyze", file, "top").out()).contains("matmul.f32");
    }
}
