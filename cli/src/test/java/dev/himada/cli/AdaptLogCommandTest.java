package dev.himada.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.himada.cli.log.LogTail;
import dev.himada.store.LogEvent;
import dev.himada.tools.terminal.Shell;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class AdaptLogCommandTest {
    @TempDir
    Path home;

    private static String event(String time, String family, String before, String after, String reason) {
        return """
            {"timestamp": "%s", "family": "%s", "bucket": "heap:2^10", "kernel_before": "%s", "kernel_after": "%s", "reason": "%s", "pid": 7}""".formatted(time, family, before, after, reason);
    }

    private void write(String name, String... events) throws IOException {
        Path draft = Files.writeString(home.resolve("draft"), "\uFEFF[\r\n" + String.join(",\r\n", events) + "\r\n]");
        Files.move(draft, home.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    private Outcome run(Object... args) {
        return Outcome.of(Stream.concat(Stream.of("adapt-log", "--home", home), Stream.of(args))
                .toArray());
    }

    private List<String> reasons(Object... args) throws IOException {
        return new ObjectMapper()
                .readTree(
                        run(Stream.concat(Stream.of("--json"), Stream.of(args)).toArray())
                                .out())
                .findValuesAsText("reason");
    }

    @BeforeEach
    void plant() throws IOException {
        write("adapt.9.json", """
            {"timestamp": "SystemTime { tv_sec: 1750000000, tv_nsec: 5 }", "kernel_before": "x", "kernel_after": "y", "reason": "online(rust)"}""");
        write("adapt.10.json", event("2026-01-01T10:00:00Z", "dot.f32", "scalar", "wide", "startup(a)"));
        write(
                "adapt.json",
                event("2026-01-01T12:00:00Z", "dot.f32", "wide", "narrow", "thermal(b)"),
                event("2026-01-01T12:00:30Z", "dot.f32", "narrow", "wide", "cooled(c)"),
                event("2026-01-01T13:00:30Z", "sum.f64", "wide", "wide", "startup(d)"));
    }

    @Test
    void showsTheArchivesThenTheLog() {
        assertThat(run().out())
                .hasLineCount(6)
                .containsSubsequence("2025-06-15 15:06:40", "online(rust)", "startup(a)", "startup(d)");
    }

    @Test
    void showsTheShapeOfAnEventThatHasOne() {
        Path log = Path.of("src/test/resources/formats/v1/adapt.json");
        assertThat(run("--file", log).out()).containsPattern("heap:square:2\\^14 +24x24x24 +native-avx2");
        assertThat(run().out()).containsPattern("15:06:40 +- +- +- +x +y");
        assertThat(run("--file", log, "--csv").out().lines().findFirst())
                .hasValue("timestamp,family,bucket,kernel_before,kernel_after,reason,pid");
    }

    @Test
    void filters() throws IOException {
        assertThat(reasons("--family", "dot", "--last", 2)).containsExactly("thermal(b)", "cooled(c)");
        assertThat(reasons("--reason", "startup")).containsExactly("startup(a)", "startup(d)");
        assertThat(reasons("--since", "2026-01-01")).hasSize(4);
        assertThat(reasons("--since", "2026-01-01 12:00:30")).hasSize(2);
        assertThat(reasons("--since", "2026-01-01T14:00+01:00")).containsExactly("startup(d)");
        write("adapt.json", event(Instant.now().minusSeconds(3600).toString(), "dot.f32", "a", "b", "online(recent)"));
        assertThat(reasons("--since", "2h")).contains("online(recent)").doesNotContain("online(rust)");
        assertThat(reasons("--since", "30m")).doesNotContain("online(recent)");
        run("--since", "yesterday").assertRefused("--since", "yesterday");
    }

    @Test
    void summarises() {
        assertThat(run("--summary").out())
                .containsPattern("startup +2 +1")
                .containsPattern("dot.f32 +wide +3.00 h")
                .containsPattern("dot.f32 +narrow +30.0 s")
                .containsPattern("dot.f32 +heap:2\\^10 +1");
    }

    @Test
    void anEmptyLogSaysSo(@TempDir Path empty) {
        assertThat(Outcome.of("adapt-log", "--home", empty))
                .matches(outcome -> outcome.status() == 0 && outcome.out().startsWith("No events"));
        assertThat(Outcome.of("adapt-log", "--home", empty, "--json").out()).isEqualToIgnoringNewLines("[]");
    }

    @Test
    void hostileTextStaysText() throws IOException {
        write("adapt.json", event("now", "=cmd()", "\\u001b[2J", "\\u009b\\u007f\\u202e", "a,\\\"b\\\"\\n"));
        for (String form : List.of("--last=9", "--csv", "--json", "--summary")) {
            assertThat(run(form).out()).doesNotContainPattern("[\\x1b\\x7f\\x9b\\u202e]");
        }
        assertThat(run("--csv").out()).contains(",'=cmd(),", "\"a,\"\"b\"\"\\u000a\"");
        assertThat(reasons("--last", 1)).containsExactly("a,\"b\"\n");
    }

    @Test
    void refusesWhatIsNotALog() throws IOException {
        run("--file", home.resolve("none.json")).assertRefused("none.json", "no such file");
        run("--file", Files.writeString(home.resolve("cut.json"), "[{\"a\":")).assertRefused("cut.json", "cut off");
        run("--file", Files.writeString(home.resolve("deep.json"), "[".repeat(5000)))
                .assertRefused("deep.json", "nested");
    }

    @Test
    @Timeout(60)
    void followsAcrossARotation() throws Exception {
        String old = event("2026-01-01T12:00:00Z", "dot.f32", "a", "b", "online(old)");
        write("adapt.json", old);
        StringWriter out = new StringWriter();
        Thread follower = Thread.ofPlatform()
                .start(() -> Shell.execute(
                        new Himada(),
                        new PrintWriter(out),
                        new PrintWriter(out),
                        "adapt-log",
                        "--home",
                        home.toString(),
                        "--follow"));
        while (!out.toString().contains("online(old)")) {
            Thread.sleep(10);
        }
        write("adapt.json", old, event("2026-01-01T12:00:01Z", "dot.f32", "b", "c", "online(archived)"));
        Files.move(home.resolve("adapt.json"), home.resolve("adapt.11.json"));
        write("adapt.json", event("2026-01-01T12:00:02Z", "dot.f32", "c", "d", "online(new)"));
        while (!out.toString().contains("online(new)")) {
            Thread.sleep(10);
        }
        follower.interrupt();
        follower.join();
        assertThat(out.toString())
                .containsOnlyOnce("online(old)")
                .containsOnlyOnce("online(archived)")
                .containsOnlyOnce("online(new)");
    }

    @Test
    void aFollowerRepeatsNothingWhenTheRustCrateStripsTheLog() throws IOException {
        write("adapt.json", event("2026-01-01T12:00:00Z", "dot.f32", "a", "b", "online(old)"));
        LogTail tail = LogTail.ofHome(home, unused -> {});
        assertThat(tail.next()).isNotEmpty();
        write(
                "adapt.json",
                "{\"timestamp\": \"2026-01-01T12:00:00Z\", \"kernel_before\": \"a\", \"kernel_after\": \"b\", \"reason\": \"online(old)\"}",
                "{\"reason\": \"thermal(80)\"}");
        assertThat(tail.next()).extracting(LogEvent::kind).containsExactly("thermal");
    }
}
