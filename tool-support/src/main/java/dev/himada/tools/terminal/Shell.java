package dev.himada.tools.terminal;

import dev.himada.api.DeviceException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs a picocli command by the conventions that all share: one line for an error, and exit status 0, 1 or 2. */
public final class Shell {
    private Shell() {}

    /** Runs a command on the process's own streams, and returns its exit status. */
    public static int execute(Object command, String... args) {
        return execute(
                command,
                new PrintWriter(new StandardOutput(), false, StandardCharsets.UTF_8),
                new PrintWriter(System.err, true, StandardCharsets.UTF_8),
                args);
    }

    /** Runs a command, and returns its exit status. */
    public static int execute(Object command, PrintWriter out, PrintWriter err, String... args) {
        CommandLine line = new CommandLine(command)
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setExecutionStrategy(parsed -> run(parsed, err))
                .setParameterExceptionHandler((e, arguments) -> report(e, err))
                .setExecutionExceptionHandler((e, failed, parsed) -> report(e, err));
        try {
            int status = line.execute(args);
            out.flush();
            return status;
        } catch (UncheckedIOException | OutOfMemoryError e) {
            return report(e, err);
        }
    }

    /** Catches a failure to print the help, which picocli's own exception handler does not see. */
    private static int run(ParseResult parsed, PrintWriter err) {
        try {
            return new RunLast().execute(parsed);
        } catch (UncheckedIOException e) {
            return report(e, err);
        }
    }

    private static int report(Throwable problem, PrintWriter err) {
        if (problem instanceof OutputClosed) {
            return ExitCode.SOFTWARE;
        }
        err.println("himada: " + Text.safe(describe(problem)));
        err.flush();
        return switch (problem) {
            case CommandException e -> e.status();
            // The library refuses bad arguments and settings with IllegalArgumentException.
            case IllegalArgumentException e -> ExitCode.USAGE;
            case ParameterException e -> ExitCode.USAGE;
            default -> ExitCode.SOFTWARE;
        };
    }

    private static String describe(Throwable problem) {
        String message = Objects.requireNonNullElse(problem.getMessage(), problem.toString());
        return switch (problem) {
            case ParameterException e -> message + advice(e);
            case CommandException e -> message;
            case IllegalArgumentException e -> message;
            case UncheckedIOException e -> message;
            case DeviceException e -> message;
            case OutOfMemoryError unused -> "out of memory: allow more with, for example, JAVA_OPTS=-Xmx16g";
            default -> problem.toString();
        };
    }

    private static String advice(ParameterException problem) {
        if (problem instanceof UnmatchedArgumentException e
                && !e.getSuggestions().isEmpty()) {
            return " (did you mean " + e.getSuggestions().getFirst() + "?)";
        }
        return " (see " + problem.getCommandLine().getCommandSpec().qualifiedName() + " --help)";
    }

    /** The reader of standard output has gone, as {@code head} does once it has enough. That needs no message. */
    private static final class OutputClosed extends UncheckedIOException {
        private static final long serialVersionUID = 1;

        OutputClosed(IOException cause) {
            super(cause);
        }
    }

    /** Throws unchecked exceptions, since a PrintWriter swallows the others and a full disk would pass for success. */
    private static final class StandardOutput extends OutputStream {
        private OutputStream out = new FileOutputStream(FileDescriptor.out);

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            try {
                out.write(bytes, offset, length);
            } catch (IOException e) {
                // The last flush must not report the same failure again.
                out = OutputStream.nullOutputStream();
                throw "Broken pipe".equals(e.getMessage())
                        ? new OutputClosed(e)
                        : new UncheckedIOException("cannot write to standard output: " + e.getMessage(), e);
            }
        }
    }
}
