package dev.himada.store;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;

/** Writes a file that a user names, so that it ends up either complete or as it was. */
public final class AtomicFile {
    /** What goes into the file. */
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private AtomicFile() {}

    /** Keeps the permissions of an existing file, and writes through a link. */
    public static void write(Path file, Content content) throws IOException {
        boolean exists = Files.exists(file);
        if (exists && !(Files.isRegularFile(file) && Files.isWritable(file))) {
            throw new FileSystemException(file.toString(), null, "it is not a regular file that may be written");
        }
        Path target = exists ? file.toRealPath() : file.toAbsolutePath();
        Path draft = target.resolveSibling(".himada-" + UUID.randomUUID() + ".tmp");
        try {
            try (FileChannel channel =
                    FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                draft.toFile().deleteOnExit();
                PosixFileAttributeView view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
                if (view != null && exists) {
                    view.setPermissions(Files.getPosixFilePermissions(target));
                }
                OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel));
                content.writeTo(out);
                out.flush();
                channel.force(false);
            }
            SharedFile.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
