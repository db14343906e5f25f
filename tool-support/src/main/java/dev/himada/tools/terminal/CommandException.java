package dev.himada.tools.terminal;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import picocli.CommandLine.ExitCode;

/** Ends a command with a one-line message and an exit status. */
public final class CommandException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    private CommandException(int status, String message) {
        super(message);
        this.status = status;
    }

    /** A check or a run failed: status 1. */
    public static CommandException failed(String message) {
        return new CommandException(ExitCode.SOFTWARE, message);
    }

    /** The usage or the input is wrong: status 2. */
    public static CommandException badInput(String message) {
        return new CommandException(ExitCode.USAGE, message);
    }

    /** A file that the user named is wrong: status 2. */
    public static CommandException badFile(Object file, String cause) {
        return badInput(file + ": " + cause);
    }

    /** Returns why an operation on a file failed, without the file's name. */
    public static String reason(IOException e) {
        return switch (e) {
            case NoSuchFileException unused -> "no such file or folder";
            case AccessDeniedException unused -> "permission denied";
            case FileSystemException other when other.getReason() != null -> other.getReason();
            default -> Objects.requireNonNullElse(e.getMessage(), e.toString());
        };
    }

    int status() {
        return status;
    }
}
