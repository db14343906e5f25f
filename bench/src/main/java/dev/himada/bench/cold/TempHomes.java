package dev.himada.bench.cold;

import dev.himada.tools.terminal.CommandException;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Temporary home folders. They are deleted on closing, or when the JVM is stopped before that. */
final class TempHomes implements AutoCloseable {
    private final Path root;
    private final Thread cleanup = new Thread(this::abandon);

    TempHomes() {
        try {
            root = Files.createTempDirectory("himada-cold-");
        } catch (IOException e) {
            throw failure(e);
        }
        Runtime.getRuntime().addShutdownHook(cleanup);
    }

    Path empty() {
        try {
            return Files.createTempDirectory(root, "home-");
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Returns a new home that holds the profiles of another. */
    Path withProfileOf(Path home) {
        Path copy = empty();
        try (DirectoryStream<Path> profiles = Files.newDirectoryStream(home.resolve("profiles"), "*.json")) {
            Path folder = Files.createDirectory(copy.resolve("profiles"));
            for (Path profile : profiles) {
                Files.copy(profile, folder.resolve(profile.getFileName()));
            }
        } catch (IOException e) {
            throw failure(e);
        }
        return copy;
    }

    private static CommandException failure(IOException e) {
        return CommandException.failed("cannot make a temporary home: " + CommandException.reason(e));
    }

    @Override
    public void close() {
        delete(root.toFile());
        Runtime.getRuntime().removeShutdownHook(cleanup);
    }

    /** Ends the children first, because one that lived on would write to its home again. */
    private void abandon() {
        ProcessHandle.current().children().forEach(child -> {
            child.destroyForcibly();
            child.onExit().join();
        });
        delete(root.toFile());
    }

    private static void delete(File file) {
        File[] contents = file.listFiles();
        if (contents != null) {
            Arrays.stream(contents).forEach(TempHomes::delete);
        }
        file.delete();
    }
}
