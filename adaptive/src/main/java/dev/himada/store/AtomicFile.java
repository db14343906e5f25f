package dev.himada.store;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Writes a file that a user names, and leaves it as it was until the new content is complete. Only its content changes.
 *
 * <p>The content goes to a {@link Draft}, which is renamed over the file. A rename cannot keep hard links or an owner whom this
 * process may not name, and is refused for a mount point and in a read-only folder. Such a file is overwritten {@link InPlace},
 * once the content is complete. Nothing here reads or writes through a channel, which an interrupt would close.
 */
public final class AtomicFile {
    /** Linux gives up after as many. */
    private static final int MAX_LINKS = 40;

    /** What goes into the file. It is asked again if its first draft finds no room. */
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private AtomicFile() {}

    /** Writes through symbolic links, whether or not the file that they name exists. */
    public static void write(Path file, Content content) throws IOException {
        write(file, content, temporary -> {});
    }

    /** Also reports each temporary file, for a command that deletes them if it is stopped. */
    public static void write(Path file, Content content, Consumer<Path> temporaries) throws IOException {
        boolean exists = Files.exists(file);
        if (exists && !Files.isRegularFile(file)) {
            // A pipe or a device has no content to keep, and a folder refuses this.
            try (OutputStream out = Files.newOutputStream(file)) {
                buffered(content, out);
            }
            return;
        }
        if (exists && !Files.isWritable(file)) {
            throw new AccessDeniedException(file.toString(), null, "it may not be written");
        }
        Path target = exists ? file.toRealPath() : followLinks(file);
        boolean mayOverwrite = exists && isLocal(target);
        Draft draft;
        try {
            draft = Draft.in(target.resolveSibling(""), temporaries);
        } catch (IOException e) {
            if (!mayOverwrite) {
                throw e;
            }
            InPlace.write(target, content, temporaries);
            return;
        }
        try (draft) {
            boolean renames = !exists || draft.createLike(target);
            draft.write(content);
            if (renames || !mayOverwrite) {
                try {
                    draft.replace(target);
                    return;
                } catch (FileSystemException e) {
                    if (!mayOverwrite) {
                        throw e;
                    }
                }
            }
            InPlace.copy(draft, target);
        }
    }

    private static Path followLinks(Path file) throws IOException {
        Path path = file.toAbsolutePath();
        for (int links = 0; Files.isSymbolicLink(path); links++) {
            if (links == MAX_LINKS) {
                throw new FileSystemException(file.toString(), null, "its symbolic links form a loop");
            }
            path = path.resolveSibling(Files.readSymbolicLink(path));
        }
        return path;
    }

    /** Returns whether the operating system knows the path, unlike one in a zip file, for example. */
    static boolean isLocal(Path path) {
        return path.getFileSystem().equals(FileSystems.getDefault());
    }

    static void buffered(Content content, OutputStream to) throws IOException {
        OutputStream out = new BufferedOutputStream(to, 1 << 16);
        content.writeTo(out);
        out.flush();
    }
}
