package dev.himada.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.AdaptationEvent;
import dev.himada.AdaptiveEngine;
import dev.himada.Engines;
import dev.himada.Jvm;
import dev.himada.api.Storage;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdaptLogTest {
    private record Event(
            Instant timestamp, String family, String bucket, String kernelBefore, String kernelAfter, String reason)
            implements AdaptationEvent {}

    @TempDir
    Path home;

    private final List<String> notes = new ArrayList<>();

    private static LogEvent event(String detail) {
        return LogEvent.of(
                new Event(Instant.now(), "dot.f32", "heap:2^10", "a", "b", "online(" + detail + ")"),
                new LogEvent.Evidence("768", Map.of("a", 2.5), false, OptionalInt.of(7)));
    }

    private static List<String> reasons(AdaptLog log) throws IOException {
        List<String> reasons = new ArrayList<>();
        for (Path file :
                Stream.concat(log.archives().stream(), Stream.of(log.file())).toList()) {
            AdaptLog.read(file).forEach(event -> reasons.add(event.text("reason")));
        }
        return reasons;
    }

    /** Logs for ever, and prints each event once its write has returned. */
    public static final class Writer {
        public static void main(String[] args) throws IOException {
            AdaptLog log = new AdaptLog(Path.of(System.getProperty("himada.home")));
            for (int i = 0; i < Integer.parseInt(args[1]); i++) {
                log.append(new ArrayDeque<>(List.of(event(args[0] + " " + i))), 20, System.out::println);
                System.out.println("online(" + args[0] + " " + i + ")");
            }
        }
    }

    @Test
    @Timeout(180)
    void eightProcessesLoseNoEventThoughHalfAreKilled() throws Exception {
        AdaptLog log = new AdaptLog(home);
        // The log is nearly full, so that it rotates while they write.
        log.append(
                new ArrayDeque<>(IntStream.range(0, AdaptLog.CAPACITY - 30)
                        .mapToObj(i -> event("old " + i))
                        .toList()),
                20,
                notes::add);
        List<Future<List<String>>> writers = new ArrayList<>();
        try (ExecutorService readers = Executors.newCachedThreadPool()) {
            for (int i = 0; i < 8; i++) {
                int killAfter = i % 2 == 0 ? 3 + 2 * i : -1;
                Process process = new ProcessBuilder(Jvm.command(
                                home,
                                Writer.class,
                                List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                                "writer" + i,
                                killAfter < 0 ? "20" : "100000"))
                        .redirectErrorStream(true)
                        .start();
                writers.add(readers.submit(() -> follow(process, killAfter)));
            }
        }
        List<String> logged = reasons(log);
        assertThat(logged).doesNotHaveDuplicates().hasSizeGreaterThan(AdaptLog.CAPACITY + 70);
        for (Future<List<String>> writer : writers) {
            assertThat(logged).containsSubsequence(writer.get());
        }
    }

    private static List<String> follow(Process process, int killAfter) throws Exception {
        List<String> lines = new ArrayList<>();
        try (BufferedReader out = process.inputReader()) {
            for (String line = out.readLine(); line != null; line = out.readLine()) {
                lines.add(line);
                if (lines.size() == killAfter) {
                    // Each kill falls at another point of a write.
                    LockSupport.parkNanos(killAfter * 300_000L);
                    process.toHandle().destroyForcibly();
                }
            }
        }
        process.waitFor();
        return lines;
    }

    @Test
    void rotatesAndKeepsOnlyTheNewestArchives() throws IOException {
        AdaptLog log = new AdaptLog(home);
        log.append(
                new ArrayDeque<>(IntStream.range(0, 3 * AdaptLog.CAPACITY + 1)
                        .mapToObj(i -> event("" + i))
                        .toList()),
                2,
                notes::add);
        assertThat(log.archives())
                .extracting(file -> file.getFileName().toString())
                .containsExactly("adapt.2.json", "adapt.3.json");
        assertThat(reasons(log))
                .hasSize(2 * AdaptLog.CAPACITY + 1)
                .startsWith("online(2000)")
                .endsWith("online(6000)");
    }

    @Test
    void keepsTheRustCratesEventsAndUnknownFields() throws IOException {
        AdaptLog log = new AdaptLog(home);
        Files.writeString(
                log.file(),
                "\uFEFF[\r\n{\"timestamp\": \"SystemTime { tv_sec: 1750000000, tv_nsec: 5 }\", \"kernel_before\": \"x\","
                        + " \"kernel_after\": \"y\", \"reason\": \"thermal(80)\", \"extra\": {\"pi\": 3.14159265358979323846260}}\r\n]");
        log.append(new ArrayDeque<>(List.of(event("new"))), 20, notes::add);
        assertThat(AdaptLog.read(log.file()).getFirst().time()).hasValue(Instant.ofEpochSecond(1_750_000_000, 5));
        assertThat(log.file())
                .content()
                .contains("SystemTime { tv_sec: 1750000000, tv_nsec: 5 }", "3.14159265358979323846260", "online(new)");
        assertThat(notes).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"[{\"reason\": \"cut", "{}", "[1]", "[] []", "\0\0\0\0\0\0\0"})
    void aDamagedFileIsKeptUnderANewName(String damaged) throws IOException {
        AdaptLog log = new AdaptLog(home);
        for (int i = 1; i <= 2; i++) {
            Files.setLastModifiedTime(Files.writeString(log.file(), damaged), FileTime.from(Instant.EPOCH));
            log.append(new ArrayDeque<>(List.of(event("after"))), 20, notes::add);
            assertThat(home.resolve("adapt.json.damaged-" + i)).hasContent(damaged);
        }
        assertThat(reasons(log)).containsExactly("online(after)");
        assertThat(notes).hasSize(2);
    }

    @Test
    void refusesAHugeOrDeepFile() throws IOException {
        Path file = Files.writeString(home.resolve("deep.json"), "[".repeat(100_000));
        assertThatThrownBy(() -> AdaptLog.read(file))
                .isInstanceOf(DamagedFileException.class)
                .hasMessageContaining("nested");
        try (var huge = new RandomAccessFile(file.toFile(), "rw")) {
            huge.setLength(257L << 20);
        }
        assertThatThrownBy(() -> AdaptLog.read(file)).hasMessageContaining("256 MB");
    }

    @Test
    void readsTheRustCratesWindowsTimestamps() throws IOException {
        Path file = Files.writeString(
                home.resolve("adapt.json"), "[{\"timestamp\": \"SystemTime { intervals: 133944736000000005 }\"}]");
        assertThat(AdaptLog.read(file).getFirst().time()).hasValue(Instant.ofEpochSecond(1_750_000_000, 500));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 15})
    void aFileThatTheRustCrateIsWritingIsAwaited(int written) throws Exception {
        AdaptLog log = new AdaptLog(home);
        String whole = "[{\"reason\": \"thermal(80)\"}]";
        try (var crate = Files.newBufferedWriter(log.file())) {
            crate.append(whole, 0, written).flush();
            FutureTask<?> append = new FutureTask<>(() -> {
                log.append(new ArrayDeque<>(List.of(event("ours"))), 20, notes::add);
                return null;
            });
            awaitPause(Thread.ofPlatform().start(append), log.file());
            crate.append(whole, written, whole.length()).flush();
            append.get();
        }
        assertThat(reasons(log)).containsExactly("thermal(80)", "online(ours)");
        assertThat(notes).isEmpty();
    }

    @Test
    void aRenameThatIsBlockedForAMomentIsTriedAgain() throws Exception {
        Path blocked = Files.createDirectory(home.resolve("file"));
        FutureTask<?> replace = new FutureTask<>(() -> {
            new SharedFile(blocked).replace(new byte[] {'x'});
            return null;
        });
        awaitPause(Thread.ofPlatform().start(replace), blocked);
        Files.delete(blocked);
        replace.get();
        assertThat(blocked).hasContent("x");
    }

    /** Keeps a file looking busy until its writer pauses before another try. Fails if the writer ends instead. */
    private static void awaitPause(Thread writer, Path file) {
        Engines.repeatUntil(() -> writer.getState() == Thread.State.TIMED_WAITING, () -> {
            assertThat(writer.isAlive()).as("the writer is still trying").isTrue();
            file.toFile().setLastModified(System.currentTimeMillis());
        });
    }

    @Test
    void eventsThatCouldNotBeWrittenAreKeptForTheNextWrite() throws IOException {
        AdaptLog log = new AdaptLog(home);
        Files.createDirectory(log.file());
        try (AdaptiveEngine engine = AdaptiveEngine.builder()
                .home(home)
                .backends("scalar")
                .startupBudget(Duration.ZERO)
                .start()) {
            engine.tune("sum.f32", Storage.HEAP, 100);
            assertThat(home.resolve("adapt.json.lock")).exists();
            Files.delete(log.file());
        }
        assertThat(AdaptLog.read(log.file()))
                .extracting(event -> event.text("family"))
                .containsOnlyOnce("sum.f32");
    }
}
