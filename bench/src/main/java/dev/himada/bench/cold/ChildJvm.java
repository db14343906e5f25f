package dev.himada.bench.cold;

import dev.himada.tools.terminal.Text;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** A running child JVM, and the {@code key value} lines that it has printed. */
final class ChildJvm implements AutoCloseable {
    private static final int TAIL_LINES = 20;

    /** The variables through which a JVM or an engine would get settings that are not the defaults. */
    private static final Pattern SETTINGS =
            Pattern.compile("HIMADA_.*|HWDNA_HOME|JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS|_JAVA_OPTIONS");

    private final String name;
    private final Duration limit;
    private final Process process;
    private final BufferedReader output;
    private final CompletableFuture<Boolean> endedInTime;
    private final List<String> lines = new ArrayList<>();

    /** Starts a command, which is killed if it outlasts the limit. */
    ChildJvm(String name, List<String> command, Duration limit) throws IOException {
        this.name = name;
        this.limit = limit;
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeIf(SETTINGS.asMatchPredicate());
        Process started = builder.start();
        process = started;
        output = started.inputReader(StandardCharsets.UTF_8);
        endedInTime = started.onExit()
                .thenApply(ended -> true)
                .completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS)
                // Process.destroyForcibly would also close the output, whose end is wanted for the error.
                .whenComplete((inTime, problem) -> started.toHandle().destroyForcibly());
    }

    /** Sends a line, and returns the number in the next line that has the key. */
    double ask(String request, String key) throws IOException {
        try {
            process.getOutputStream().write((request + "\n").getBytes(StandardCharsets.UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            finish();
            throw failure("stopped reading its input");
        }
        return await(key);
    }

    /** Returns the number in the next line that has the key. */
    double await(String key) throws IOException {
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            lines.add(line);
            if (line.startsWith(key + " ")) {
                return Double.parseDouble(line.substring(key.length() + 1));
            }
        }
        checkExit();
        throw failure("printed no " + key);
    }

    /** Ends the child's input, and waits for it to exit. */
    void finish() throws IOException {
        try {
            process.getOutputStream().close();
        } finally {
            output.lines().forEach(lines::add);
            checkExit();
        }
    }

    private void checkExit() throws IOException {
        if (!endedInTime.join()) {
            throw failure("did not end within " + Text.duration(limit));
        }
        if (process.exitValue() != 0) {
            throw failure("ended with status " + process.exitValue());
        }
    }

    /** Returns the values of the lines that have the key, in order. */
    List<String> values(String key) {
        return lines.stream()
                .filter(line -> line.startsWith(key + " "))
                .map(line -> line.substring(key.length() + 1))
                .toList();
    }

    List<Double> numbers(String key) throws IOException {
        List<String> values = values(key);
        if (values.isEmpty()) {
            throw failure("printed no " + key);
        }
        return values.stream().map(Double::valueOf).toList();
    }

    double number(String key) throws IOException {
        return numbers(key).getFirst();
    }

    /** Returns an error that names this child and shows the end of its output. */
    IOException failure(String what) {
        List<String> tail = lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size());
        return new IOException(name + " " + what + ". Its output ended with:\n" + String.join("\n", tail));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
