package dev.himada.bench.cold;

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

    TempHomes() throws IOException {
        root = Files.createTempDirectory("himada-cold-");
        Runtime.getRuntime().addShutdownHook(cleanup);
    }

    Path empty() throws IOException {
        return Files.createTempDirectory(root, "home-");
    }

    /** Returns a new home that holds the profiles of another. */
    Path withProfileOf(Path home) throws IOException {
        Path copy = empty();
        Path folder = Files.createDirectory(copy.resolve("profiles"));
        try (DirectoryStream<Path> profiles = Files.newDirectoryStream(home.resolve("profiles"), "*.json")) {
            for (Path profile : profiles) {
                Files.copy(profile, folder.resolve(profile.getFileName()));
            }
        }
        return copy;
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
