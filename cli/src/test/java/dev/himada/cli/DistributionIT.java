package dev.himada.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged launcher, from a copy whose path has spaces and through a link. */
class DistributionIT {
    @TempDir
    static Path folder;

    @BeforeAll
    static void install() throws IOException, InterruptedException {
        Path copy = folder.resolve("my tools");
        assertThat(new ProcessBuilder("cp", "-R", "target/himada", copy.toString())
                        .start()
                        .waitFor())
                .isZero();
        Files.createSymbolicLink(folder.resolve("link"), Path.of("my tools/bin/himada"));
    }

    private static Outcome himada(String javaOptions, String... args) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(folder.resolve("link").toString()).directory(folder.toFile());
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
    void demoShowsEveryCoreFamilyAndSavesNothing() throws Exception {
        Outcome outcome = himada("-Duser.language=de -Dhimada.backends=scalar -Dhimada.home=demo-home", "demo");
        assertThat(outcome.status()).as(outcome.err()).isZero();
        for (String family : List.of("dot", "sum", "min", "max", "argmax", "clamp", "softmax", "matmul")) {
            assertThat(outcome.out()).containsPattern("(?m)^" + family + "\\.f32 .* scalar\\S* +[\\d.]+x$");
        }
        assertThat(outcome.out()).containsPattern("scalar +ready");
        assertThat(outcome.out() + outcome.err()).doesNotContain("\033", "\r");
        assertThat(folder.resolve("demo-home")).doesNotExist();
    }
}
