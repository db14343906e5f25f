package dev.himada.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the launchers of the archive, unpacked to a path with spaces, through links. */
class DistributionIT {
    @TempDir
    static Path folder;

    @BeforeAll
    static void install() throws IOException, InterruptedException {
        Path tools = Files.createDirectory(folder.resolve("my tools"));
        try (var archives = Files.newDirectoryStream(Path.of("target"), "himada-*.tar.gz")) {
            String archive = archives.iterator().next().toString();
            assertThat(new ProcessBuilder("tar", "-xzf", archive, "--strip-components=1", "-C", tools.toString())
                            .start()
                            .waitFor())
                    .isZero();
        }
        for (String command : List.of("himada", "adapt-log")) {
            Files.createSymbolicLink(folder.resolve(command), Path.of("my tools/bin", command));
        }
    }

    private static Outcome himada(String javaOptions, String... args) throws IOException, InterruptedException {
        return run(folder.resolve("himada").toString(), javaOptions, args);
    }

    private static Outcome run(String program, String javaOptions, String... args)
            throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(program).directory(folder.toFile());
        builder.command().addAll(List.of(args));
        builder.environment().keySet().removeIf(name -> name.contains("JAVA") || name.startsWith("HIMADA"));
        builder.environment()
                .putAll(Map.of(
                        "JAVA_HOME", System.getProperty("java.home"),
                        "HIMADA_HOME", folder.resolve("home").toString(),
                        "JAVA_OPTS", javaOptions));
        Process process = builder.start();
        String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        String err = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Outcome(process.waitFor(), out, err);
    }

    @Test
    void standardErrorHoldsOnlyTheVariant() throws Exception {
        new NpyFiles(folder).f32("a b.npy", "2,", 1, 0.5);
        Outcome outcome = himada("-Duser.language=de -Xmx256m", "run", "sum", "a b.npy");
        assertThat(outcome.status()).isZero();
        assertThat(outcome.out()).isEqualTo("1.5\n");
        assertThat(outcome.err()).startsWith("sum.f32 2 ran on ").hasLineCount(1);
    }

    @Test
    void theJvmsOwnErrorsAreShown() throws Exception {
        Outcome outcome = himada("-XX:+NoSuchFlag", "--version");
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).contains("NoSuchFlag");
    }

    @Test
    void theArchiveOfClassesGivesWayToAnAotCacheInTheEnvironment() throws Exception {
        Path archive = Files.createFile(folder.resolve("my tools/classes.jsa"));
        String options = "JAVA_TOOL_OPTIONS=-XX:+IgnoreUnrecognizedVMOptions -XX:AOTCache=absent.aot";
        Outcome outcome = run("env", "", options, "./himada", "--version");
        Files.delete(archive);
        assertThat(outcome.status()).as(outcome.out()).isZero();
    }

    @Test
    void adaptLogIsACommandOfItsOwn() throws Exception {
        String log = Path.of("src/test/resources/formats/v1/adapt.json")
                .toAbsolutePath()
                .toString();
        assertThat(run(folder.resolve("adapt-log").toString(), "", "--version").out())
                .startsWith("himada ");
        assertThat(run(folder.resolve("adapt-log").toString(), "", "--file", log)
                        .out())
                .contains("matmul.f32", "startup(");
    }

    @Test
    void theShellCompletesSubcommandsAndFlags() throws Exception {
        String script = """
                source <(./himada completion)
                try() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMP_LINE="$*"; _complete_$1 2>/dev/null; echo "${COMPREPLY[@]}"; }
                try himada cali; try himada record --call; try adapt-log --summ
                """;
        assertThat(run("bash", "", "-c", script).out()).isEqualTo("calibrate\n--call-sites\n--summary\n");
    }

    @Test
    void theWindowsLaunchersHaveWindowsLineEndings() throws IOException {
        assertThat(Files.readString(folder.resolve("my tools/bin/himada.cmd"))).startsWith("@echo off\r\n");
        assertThat(folder.resolve("my tools/bin/adapt-log.cmd")).exists();
    }

    @Test
    void aUsersModuleCompilesAndRunsAgainstTheJars() throws Exception {
        Path source = Files.createDirectories(folder.resolve("app"));
        Files.writeString(source.resolve("module-info.java"), "module app { requires dev.himada; }");
        Files.writeString(source.resolve("Main.java"), """
                package app;
                class Main {
                    public static void main(String[] args) {
                        try (var engine = dev.himada.AdaptiveEngine.start()) {
                            engine.tune("dot.f32", dev.himada.api.Storage.HEAP, 768);
                            var view = dev.himada.api.Floats.of(new float[] {1, 2, 3});
                            System.out.println(engine.dot(view, dev.himada.api.Floats.of(new float[] {4, 5, 6})) + " " + engine.snapshot().toJson());
                        }
                    }
                }
                """);
        String bin = System.getProperty("java.home") + "/bin/";
        Outcome compiled = run(
                bin + "javac",
                "",
                "--release",
                "21",
                "-p",
                "my tools/lib",
                "-d",
                "classes",
                "app/module-info.java",
                "app/Main.java");
        assertThat(compiled.status()).as(compiled.err()).isZero();
        assertThat(run(bin + "java", "", "-p", "my tools/lib:classes", "-m", "app/app.Main")
                        .out())
                .startsWith("32.0 {")
                .contains("heap:2^10");
    }

    @Test
    void holdsTheJavadocOfThePublicApiAlone() {
        Path api = folder.resolve("my tools/docs/api/dev/himada");
        assertThat(api.resolve("AdaptiveEngine.html")).exists();
        assertThat(api.resolve("api/FloatMatrix.html")).exists();
        assertThat(api.resolve("api/Doubles.html")).exists();
        assertThat(api.resolve("DoubleVectorKernels.html")).exists();
        assertThat(api.resolve("internal")).doesNotExist();
    }

    @Test
    void printsItsVersion() throws Exception {
        assertThat(himada("", "--version").out()).matches("himada \\d\\S+\n");
    }

    @Test
    void benchSaysWhenItIsNotBuilt() throws Exception {
        Outcome outcome = himada("", "bench", "--quick");
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).contains("not built").hasLineCount(1);
    }

    @Test
    void demoShowsEveryCoreFamilyAndSavesOnlyItsEvents() throws Exception {
        Outcome outcome = himada("-Duser.language=de -Dhimada.backends=scalar -Dhimada.home=demo-home", "demo");
        assertThat(outcome.status()).as(outcome.err()).isZero();
        for (String family : List.of("dot", "sum", "min", "max", "argmax", "clamp", "softmax", "matmul")) {
            assertThat(outcome.out()).containsPattern("(?m)^" + family + "\\.f32 .* scalar.* [\\d.]+x$");
        }
        assertThat(outcome.out()).containsPattern("scalar +ready");
        assertThat(outcome.out() + outcome.err()).doesNotContain("\033", "\r");
        assertThat(folder.resolve("demo-home/profiles")).doesNotExist();
        assertThat(folder.resolve("demo-home/adapt.json")).content().contains("startup(demo, ");
    }

    @Test
    void aTextFileNeedsOnlyAFewTimesItsSizeInMemory() throws Exception {
        Files.write(folder.resolve("large.csv"), Collections.nCopies(400_000, "1.250000000000000e+00"));
        assertThat(himada("-Xmx48m", "run", "sum", "large.csv").out()).isEqualTo("500000.0\n");
    }
}
