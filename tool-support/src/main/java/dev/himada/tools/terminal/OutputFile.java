package dev.himada.tools.terminal;

import dev.himada.store.AtomicFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** A file that the user asked for. It ends up either complete or as it was. */
public final class OutputFile {
    private final Path name;
    private final Path target;

    /** Checks that the file can be written, so that a mistyped name is found before the work is done. */
    public OutputFile(Path name) {
        this.name = name;
        boolean exists = Files.exists(name);
        if (exists && !Files.isRegularFile(name)) {
            throw CommandException.badFile(name, "cannot write: it is not a regular file");
        }
        try {
            // The real path, so that a link is written through and not replaced.
            target = exists ? name.toRealPath() : name.toAbsolutePath();
        } catch (IOException e) {
            throw CommandException.badFile(name, "cannot write: " + CommandException.reason(e));
        }
        Path folder = target.resolveSibling(".");
        if (!Files.isDirectory(folder)) {
            throw CommandException.badFile(name, "cannot write: its folder does not exist");
        }
        if (!Files.isWritable(folder) || (exists && !Files.isWritable(target))) {
            throw CommandException.badFile(name, "cannot write: permission denied");
        }
    }

    /** Refuses to be the file that a command reads. */
    public OutputFile apartFrom(Path input) {
        if (Files.exists(target) && UserFiles.read(input, file -> Files.isSameFile(file, target))) {
            throw CommandException.badFile(name, "cannot write: it is the input");
        }
        return this;
    }

    public void writeText(Consumer<PrintWriter> content) {
        write(out -> {
            PrintWriter text = new PrintWriter(out, false, StandardCharsets.UTF_8);
            content.accept(text);
            if (text.checkError()) {
                throw new IOException("the disk is full, or has failed");
            }
        });
    }

    public void write(AtomicFile.Content content) {
        try {
            AtomicFile.write(target, content, temporary -> temporary.toFile().deleteOnExit());
        } catch (IOException e) {
            throw CommandException.failed(name + ": cannot write: " + CommandException.reason(e));
        }
    }
}
