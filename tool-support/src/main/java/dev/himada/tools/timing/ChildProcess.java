package dev.himada.tools.timing;

import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * A running child process, and the {@code key value} lines that it has printed. Any failure is a {@link
 * CommandException} that shows the end of its output.
 */
public final class ChildProcess implements AutoCloseable {
    /** A child is killed after this time, which is far more than even one that tunes hundreds of buckets needs. */
    private static final Duration LIMIT = Duration.ofMinutes(15);

    private static final int TAIL_LINES = 20;

    private final String name;
    private final Process process;
    private final Iterator<String> output;
    private final PrintWriter input;
    private final CompletableFuture<Boolean> endedInTime;
    private final List<String> lines = new ArrayList<>();

    /** Starts a command, with this process's environment as {@code environment} changes it. */
    public ChildProcess(String name, List<String> command, Consumer<Map<String, String>> environment) {
        this.name = name;
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        environment.accept(builder.environment());
        try {
            process = builder.start();
        } catch (IOException e) {
            throw CommandException.failed("cannot start " + name + ": " + CommandException.reason(e));
        }
        output = process.inputReader(StandardCharsets.UTF_8).lines().iterator();
        input = new PrintWriter(process.outputWriter(StandardCharsets.UTF_8));
        endedInTime = process.onExit()
                .thenApply(ended -> true)
                .completeOnTimeout(false, LIMIT.toMillis(), TimeUnit.MILLISECONDS)
                // Process.destroyForcibly would also close the output, whose end is wanted for the error.
                .whenComplete((inTime, problem) -> process.toHandle().destroyForcibly());
    }

    /**
     * Returns the command that runs a class in a new JVM, which may call native code.
     *
     * @param javaHome the JDK to run
     * @param flags the JVM's other options
     * @param classPath where it finds the class
     * @param main the name of the class
     * @param args its arguments
     */
    public static List<String> java(
            String javaHome, List<String> flags, String classPath, String main, String... args) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(javaHome, "bin", "java").toString());
        command.add("--enable-native-access=ALL-UNNAMED");
        command.addAll(flags);
        command.addAll(List.of("-cp", classPath, main));
        command.addAll(List.of(args));
        return command;
    }

    /** Sends a line. If the child has died, the next wait for it says how. */
    public ChildProcess send(String request) {
        input.print(request + "\n");
        input.flush();
        return this;
    }

    /** Sends a request, and returns the number in the next line that has the key {@code nanos}. */
    public double nanos(String request) {
        return Double.parseDouble(send(request).await("nanos"));
    }

    /** Returns the value in the next line that has the key. */
    public String await(String key) {
        while (output.hasNext()) {
            lines.add(output.next());
            if (lines.getLast().startsWith(key + " ")) {
                return lines.getLast().substring(key.length() + 1);
            }
        }
        finish();
        throw failure("printed no " + key);
    }

    /** Ends the child's input, and waits for it to exit. */
    public ChildProcess finish() {
        input.close();
        output.forEachRemaining(lines::add);
        if (!endedInTime.join()) {
            throw failure("did not end within " + Text.duration(LIMIT));
        }
        if (process.exitValue() != 0) {
            throw failure("ended with status " + process.exitValue());
        }
        return this;
    }

    /** Returns the values of the lines that have the key, in order. */
    public List<String> values(String key) {
        return lines.stream()
                .filter(line -> line.startsWith(key + " "))
                .map(line -> line.substring(key.length() + 1))
                .toList();
    }

    public List<Double> numbers(String key) {
        if (values(key).isEmpty()) {
            throw failure("printed no " + key);
        }
        return values(key).stream().map(Double::valueOf).toList();
    }

    public double number(String key) {
        return numbers(key).getFirst();
    }

    /** Returns an error that names this child and shows the end of its output. */
    public CommandException failure(String what) {
        List<String> tail = lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size());
        return CommandException.failed(name + " " + what + ". Its output ended with:\n" + String.join("\n", tail));
    }

    /** Asks the child to stop, so that it can delete its temporary files, and waits for that. */
    @Override
    public void close() {
        process.destroy();
        endedInTime.join();
    }
}
