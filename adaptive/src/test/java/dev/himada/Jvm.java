package dev.himada;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a main class of the tests in a JVM of its own. */
public final class Jvm {
    public record Result(int status, String out, String err) {}

    private Jvm() {}

    public static List<String> command(Path home, Class<?> main, List<String> flags, String... args) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags);
        command.addAll(List.of("-Dhimada.home=" + home, "-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(args));
        return command;
    }

    public static Result run(Path home, Class<?> main, List<String> flags, String... args) throws Exception {
        return run(command(home, main, flags, args));
    }

    public static Result run(List<String> command) throws Exception {
        Path out = Files.createTempFile("himada-out", ".txt");
        Path err = Files.createTempFile("himada-err", ".txt");
        Process process = new ProcessBuilder(command)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("the JVM ended").isTrue();
            Result result = new Result(process.exitValue(), Files.readString(out), Files.readString(err));
            assertThat(result.status()).as("exit status of %s", result).isZero();
            return result;
        } finally {
            process.destroyForcibly();
            Files.delete(out);
            Files.delete(err);
        }
    }
}
