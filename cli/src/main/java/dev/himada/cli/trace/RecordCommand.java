package dev.himada.cli.trace;

import dev.himada.analysis.trace.TraceFile;
import dev.himada.cli.shell.Subcommand;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.OutputFile;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.terminal.UserFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs a program with Flight Recorder on. */
@Command(
        name = "record",
        description = "Runs a Java program, and records what its engines do.",
        showEndOfOptionsDelimiterInUsageHelp = true,
        footer = {
            "",
            "A command other than java gets the options in JAVA_TOOL_OPTIONS, and the",
            "largest recording that contains an engine is kept. If the program fails, you",
            "still get its trace, and the exit status is 1."
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class RecordCommand extends Subcommand implements Callable<Integer> {
    private static final String TOOL_OPTIONS = "JAVA_TOOL_OPTIONS";

    /** A trace is passed around, and these events may hold secrets. */
    private static final List<String> PRIVATE_EVENTS = List.of(
            "InitialEnvironmentVariable",
            "InitialSystemProperty",
            "SystemProcess",
            "ProcessStart",
            "JVMInformation",
            "JavaAgent",
            "NativeAgent",
            "StringFlag",
            "StringFlagChanged",
            "JavaExceptionThrow",
            "JavaErrorThrow");

    /** An exit status above this is that of a signal. */
    private static final int SIGNALLED = 128;

    private static final Duration LONGEST_EXIT = Duration.ofMinutes(1);

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            required = true,
            description = "The trace to write.")
    private Path output;

    @Option(
            names = "--sample",
            paramLabel = "N",
            description = "Traces one short call in N, a power of two up to 1024. Default: all.")
    private int sample = 1;

    @Option(names = "--call-sites", description = "Also records where each call is made, which costs microseconds.")
    private boolean callSites;

    @Option(
            names = "--max-size",
            paramLabel = "SIZE",
            description = "Keeps about the last SIZE, such as 500m. Default: 1g.")
    private String maxSize = "1g";

    @Parameters(
            paramLabel = "COMMAND",
            arity = "1..*",
            description = "java and its arguments, or a script that runs it.")
    private List<String> command;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (sample < 1 || sample > 1024 || Integer.bitCount(sample) != 1) {
            throw CommandException.badInput("--sample is " + sample + ", but must be a power of two from 1 to 1024");
        }
        if (!maxSize.matches("[1-9]\\d{0,5}[mMgG]")) {
            throw CommandException.badInput("--max-size is '" + maxSize + "', but must be a size such as 500m or 2g");
        }
        OutputFile file = new OutputFile(output);
        Path folder = Files.createTempDirectory("himada-record");
        CompletableFuture<Boolean> saved = new CompletableFuture<>();
        AtomicBoolean stopping = new AtomicBoolean();
        try {
            Process program = start(folder);
            // A signal ends the program too. It then writes its recording, which is kept before this JVM goes.
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                stopping.set(true);
                program.descendants().forEach(ProcessHandle::destroy);
                program.destroy();
                saved.join();
            }));
            int status = program.waitFor();
            if (stopping.get() || status > SIGNALLED) {
                awaitJvms(folder);
            }
            Path recording = recording(folder, status);
            file.write(out -> Files.copy(recording, out));
            err().println(Text.safe("Recorded " + output + ". Next: himada analyze " + output));
            if (status != 0) {
                throw CommandException.failed("the program ended with status " + status);
            }
            return 0;
        } finally {
            try {
                for (Path left : files(folder)) {
                    Files.delete(left);
                }
                Files.delete(folder);
            } finally {
                saved.complete(true);
            }
        }
    }

    /** Each JVM writes a file named by its process id, since a script may start several. */
    private Process start(Path folder) {
        List<String> flags = List.of(
                "-Xlog:jfr+startup=off",
                "-XX:StartFlightRecording:filename=\"" + folder.resolve("%p.jfr") + "\",dumponexit=true,maxsize="
                        + maxSize
                        + ",+dev.himada.Call#enabled=true,+dev.himada.Call#sample=" + sample
                        + ",+dev.himada.Call#stackTrace=" + callSites
                        + PRIVATE_EVENTS.stream()
                                .map(event -> ",jdk." + event + "#enabled=false")
                                .collect(Collectors.joining()));
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(command)).inheritIO();
        if (command.getFirst().matches("(.*[/\\\\])?java(\\.exe)?")) {
            builder.command().addAll(1, flags);
        } else {
            String quoted = flags.stream().map(flag -> "'" + flag + "'").collect(Collectors.joining(" "));
            builder.environment().merge(TOOL_OPTIONS, quoted, (old, added) -> old + " " + added);
        }
        try {
            return builder.start();
        } catch (IOException e) {
            throw CommandException.badInput(CommandException.reason(e));
        }
    }

    /** A signal ends a script at once, while the JVMs that it started have yet to write their recordings. */
    private static void awaitJvms(Path folder) throws IOException {
        CompletableFuture<?>[] exits = files(folder).stream()
                .map(file -> String.valueOf(file.getFileName()))
                .filter(name -> name.matches("\\d{1,18}\\.jfr"))
                .flatMap(name -> ProcessHandle.of(Long.parseLong(name.replace(".jfr", ""))).stream())
                .map(ProcessHandle::onExit)
                .toArray(CompletableFuture<?>[]::new);
        CompletableFuture.allOf(exits)
                .completeOnTimeout(null, LONGEST_EXIT.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    /** Returns the largest recording of a JVM that ran an engine. */
    private static Path recording(Path folder, int status) throws IOException {
        List<Path> written = files(folder).stream()
                .filter(file -> file.toFile().length() > 0)
                .sorted(Comparator.comparingLong(file -> -file.toFile().length()))
                .toList();
        for (Path file : written) {
            if (UserFiles.read(file, TraceFile::knowsHimada)) {
                return file;
            }
        }
        throw CommandException.failed("nothing was recorded: the program ended with status " + status + " and "
                + (written.isEmpty() ? "left no recording, as when it is killed or is not Java" : "started no engine"));
    }

    private static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }
}
