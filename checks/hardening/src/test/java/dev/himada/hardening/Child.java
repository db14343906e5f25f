package dev.himada.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A JVM of its own, in which one case runs. */
final class Child {
    /** Whether the heavy forms are to be run. */
    static final boolean FULL = System.getProperty("hardening", "quick").equals("full");

    final List<String> prefix = new ArrayList<>();
    final Map<String, String> environment = new HashMap<>();
    final List<String> classPath =
            new ArrayList<>(List.of(System.getProperty("java.class.path").split(File.pathSeparator)));
    private final List<String> flags = new ArrayList<>();
    private final Path folder;

    /** It runs in {@code folder}, which also holds its home. */
    Child(Path folder, String... more) {
        this.folder = folder;
        flags.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-Dhardening=" + (FULL ? "full" : "quick")));
        flags.add("-Duser.home=" + folder);
        flags.addAll(List.of(more));
    }

    static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    /** Runs a main class, which must succeed, and returns all that it printed. */
    String run(Class<?> main, String... args) throws Exception {
        List<String> command = new ArrayList<>(prefix);
        command.add(java());
        command.addAll(flags);
        command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath), main.getName()));
        command.addAll(List.of(args));
        return run(command);
    }

    String run(List<String> command) throws Exception {
        Path log = Files.createTempFile(folder, "child", ".log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("(HIMADA|HWDNA|XDG)_.*|JAVA_TOOL_OPTIONS"));
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            boolean ended = process.waitFor(FULL ? 30 : 8, TimeUnit.MINUTES);
            String printed = new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
            String tail = printed.substring(Math.max(0, printed.length() - 6000));
            assertThat(ended).as("it ended: %s", tail).isTrue();
            assertThat(process.exitValue()).as("exit status: %s", tail).isZero();
            return printed;
        } finally {
            process.destroyForcibly();
        }
    }
}
