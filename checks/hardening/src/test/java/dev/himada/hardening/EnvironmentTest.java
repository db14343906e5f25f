package dev.himada.hardening;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Storage;
import dev.himada.engine.Internals;
import dev.himada.internal.check.MismatchException;
import dev.himada.store.AdaptLog;
import dev.himada.store.ProfileStore;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The engine in JVMs and on file systems that are short of something. */
class EnvironmentTest {
    private static final String VECTOR = "--add-modules=jdk.incubator.vector";

    @TempDir
    Path folder;

    /** Checks every family before and after tuning, on a thread whose stack the flags size. Then says what ran. */
    static final class Program {
        public static void main(String[] args) throws Exception {
            boolean interrupted = args.length > 0;
            var task = new FutureTask<>(() -> run(interrupted));
            new Thread(task).start();
            System.out.println(task.get());
        }

        static String run(boolean interrupted) throws MismatchException {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            String ran;
            try (AdaptiveEngine engine = AdaptiveEngine.builder()
                    .startupBudget(Duration.ofMillis(200))
                    .start()) {
                for (int pass = 0; pass < 2; pass++) {
                    Work.exact(engine, 200, pass);
                    if (pass == 0) {
                        engine.tune();
                    }
                    Work.everyFamily(engine);
                    if (pass == 0 && Boolean.getBoolean("race.all")) {
                        engine.tune();
                    }
                }
                ran = engine.variants("matmul.f32") + "\n" + engine.backends() + "\n"
                        + engine.snapshot().toJson();
            }
            Work.require(Thread.interrupted() == interrupted, "the interrupt");
            Work.require(Work.ownThreads().isEmpty(), "threads after close");
            return ran;
        }
    }

    private static void assertNative(String printed) {
        assertThat(printed).containsPattern("native-(sse|neon)").doesNotContain("quarantine", "Exception");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-Xmx64m",
                "-XX:ActiveProcessorCount=1",
                "-Xss256k",
                "-Xint",
                "-XX:+UseZGC",
                "-XX:+UseSerialGC",
                "-Duser.language=de -Duser.country=DE"
            })
    void everyResultIsRightUnder(String flags) throws Exception {
        assertNative(new Child(folder, (VECTOR + " " + flags).split(" ")).run(Program.class));
        assertThat(AdaptLog.read(folder.resolve(".himada/adapt.json")))
                .isNotEmpty()
                .noneMatch(event -> event.text("reason").matches(".*\\d,\\d.*"));
    }

    @Test
    void everyFamilyIsRacedWithASmallHeapAndSmallStacks() throws Exception {
        assumeTrue(Child.FULL, "it is long");
        assertNative(new Child(folder, VECTOR, "-Xmx64m", "-Xss256k", "-Drace.all=true").run(Program.class));
    }

    @Test
    void aRaceThatWouldNotFitASmallHeapIsShrunk() throws Exception {
        assertThat(new Child(folder, "-Xmx64m").run(Large.class)).contains("extrapolated true");
    }

    static final class Large {
        public static void main(String[] args) {
            try (AdaptiveEngine engine =
                    AdaptiveEngine.builder().startupBudget(Duration.ZERO).start()) {
                engine.pause();
                engine.tune("dot.f64", Storage.HEAP, 1 << 24);
                System.out.println("extrapolated "
                        + engine.explain("dot.f64", Storage.HEAP, 1 << 24).extrapolated());
            }
        }
    }

    @Test
    void anInterruptedCallerGetsItsResultsAndKeepsItsInterrupt() throws Exception {
        assertNative(new Child(folder).run(Program.class, "interrupted"));
        assertThat(AdaptLog.read(folder.resolve(".himada/adapt.json"))).isNotEmpty();
    }

    @Test
    void aHomeThatCannotExistCostsOneWarning() throws Exception {
        Path file = Files.createFile(folder.resolve("file"));
        assertThat(new Child(folder, "-Duser.home=" + file.resolve("home")).run(Program.class))
                .containsPattern("native-(sse|neon)")
                .containsOnlyOnce("Cannot write to");
    }

    /** A container's user may have no entry in the password file, and the JVM then gives its home as a question mark. */
    @Test
    void aUserWithNoHomeLeavesNothingInTheWorkingFolder() throws Exception {
        Child child = new Child(folder, "-Duser.home=?");
        assertThat(child.run(Program.class)).containsPattern("native-(sse|neon)");
        assertThat(folder.resolve("?/.himada")).doesNotExist();
    }

    @Test
    void aMissingNativeLibraryIsExplained() throws Exception {
        Child child = new Child(folder);
        Path jar = Path.of(child.classPath.stream()
                .filter(entry -> entry.contains("himada-kernels-native"))
                .findAny()
                .orElseThrow());
        Path copy = Files.copy(jar, folder.resolve("stripped.jar"));
        try (var zip = FileSystems.newFileSystem(copy);
                Stream<Path> files = Files.walk(zip.getPath("/"))) {
            for (Path file : files.filter(path -> path.toString().endsWith(System.mapLibraryName("himada")))
                    .toList()) {
                Files.delete(file);
            }
        }
        Collections.replaceAll(child.classPath, jar.toString(), copy.toString());
        assertThat(child.run(Program.class))
                .contains("this build has no kernel library")
                .doesNotContain("native-");
    }

    @Test
    void aNoexecTempFolderIsPassedOverOrExplained() throws Exception {
        Path temp = Files.createDirectory(folder.resolve("noexec"));
        List<String> mounted = List.of(
                "unshare",
                "--map-root-user",
                "--mount",
                "sh",
                "-c",
                "mount -t tmpfs -o noexec tmpfs \"$0\" && exec \"$@\"",
                temp.toString());
        assumeTrue(
                OS.LINUX.isCurrentOs()
                        && new ProcessBuilder(Stream.concat(mounted.stream(), Stream.of("true"))
                                                .toList())
                                        .start()
                                        .waitFor()
                                == 0,
                "this user cannot mount a file system of its own");

        Child child = new Child(folder, "-Djava.io.tmpdir=" + temp);
        child.prefix.addAll(mounted);
        assertNative(child.run(Program.class));

        Child insistent = new Child(folder, "-Djna.tmpdir=" + temp);
        insistent.prefix.addAll(mounted);
        assertThat(insistent.run(Program.class)).contains("not mounted noexec").doesNotContain("native-");
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void nativeCodeIsNotLoadedFromWhereAnotherUserCouldSwapIt() throws Exception {
        Path open = Files.createDirectory(folder.resolve("open"));
        Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertThat(new Child(folder, "-Djna.tmpdir=" + open).run(Program.class))
                .contains("another user could replace")
                .doesNotContain("native-");
        assertNative(new Child(folder, "-Djava.io.tmpdir=" + open).run(Program.class));
        assertThat(open).isEmptyDirectory();
    }

    @Test
    void aProfileCannotNameCodeToLoad() throws Exception {
        Path profile;
        try (AdaptiveEngine engine = AdaptiveEngine.builder()
                .home(folder)
                .startupBudget(Duration.ZERO)
                .backends("scalar")
                .start()) {
            engine.tune("sum.f32", Storage.HEAP, 1000);
            profile = new ProfileStore(folder, Internals.of(engine).fingerprint()).file();
        }
        String text = Files.readString(profile);
        int buckets = text.indexOf("\"buckets\"");
        Files.writeString(
                profile,
                text.substring(0, buckets)
                        + text.substring(buckets).replace("\"scalar\"", "\"" + Planted.class.getName() + "\""));

        try (AdaptiveEngine engine = AdaptiveEngine.builder()
                .home(folder)
                .profile(profile)
                .frozen(true)
                .backends("scalar")
                .start()) {
            engine.tune("sum.f32", Storage.HEAP, 1000);
            assertThat(engine.selectedName("sum.f32", 1000)).isEqualTo("scalar");
        }
        assertThat(System.getProperty("planted")).isNull();
    }

    static final class Planted {
        static {
            System.setProperty("planted", "loaded");
        }
    }
}
