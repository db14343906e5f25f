package dev.himada.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.CopyOption;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** A file that several processes change, any of which may be killed at any instant. Readers need no lock. */
final class SharedFile {
    /** A process that is stopped while it holds the lock must not stop the others for good. */
    private static final long PATIENCE_NANOS = 10_000_000_000L;

    /**
     * A file lock belongs to the whole JVM, and closing any channel to its file drops it, so threads take turns first.
     * A string literal is one object even for copies of this class in other class loaders.
     */
    private static final Object MUTEX = "dev.himada.store.SharedFile";

    /** The pauses between them double, and add up to half a second. */
    private static final int MOVE_ATTEMPTS = 9;

    interface Change {
        void apply() throws IOException;
    }

    final Path path;

    SharedFile(Path path) {
        this.path = path;
    }

    /** Applies a change while no other thread or process can. */
    void change(Change change) throws IOException {
        Files.createDirectories(path.toAbsolutePath().getParent());
        // An interrupt would close the channels, and must not cost an event.
        boolean interrupted = Thread.interrupted();
        try {
            synchronized (MUTEX) {
                try (FileChannel channel =
                        FileChannel.open(sibling(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                    lock(channel, sibling(".lock"));
                    change.apply();
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Locks a file until its channel is closed. Unlike {@link FileChannel#lock}, it survives an interrupt. */
    static void lock(FileChannel channel, Path file) throws IOException {
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        while (channel.tryLock() == null) {
            if (System.nanoTime() - deadline > 0) {
                throw new IOException("another process does not release " + file);
            }
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(200_000, 2_000_000));
        }
    }

    /** Replaces the contents in one step. Only within a change. */
    void replace(byte[] contents) throws IOException {
        Path draft = sibling(".tmp");
        try {
            try (FileChannel out = FileChannel.open(
                    draft, StandardOpenOption.CREATE, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
                for (ByteBuffer rest = ByteBuffer.wrap(contents); rest.hasRemaining(); ) {
                    out.write(rest);
                }
                out.force(false);
            }
            move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Renames a file. On Windows that fails while anybody has either file open, so it is tried for a while. */
    static Path move(Path from, Path to, CopyOption... options) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                return Files.move(from, to, options);
            } catch (FileSystemException e) {
                if (attempt == MOVE_ATTEMPTS) {
                    throw e;
                }
                LockSupport.parkNanos(1_000_000L << attempt);
            }
        }
    }

    /** Moves the file to a name that nothing has, such as {@code adapt.json.damaged-1}. Only within a change. */
    Path setAside(String why) throws IOException {
        return move(path, freeName(why));
    }

    /** Does the same, but leaves the file in place too. */
    Path copyAside(String why) throws IOException {
        return Files.copy(path, freeName(why));
    }

    private Path freeName(String why) {
        int number = 1;
        while (Files.exists(sibling("." + why + "-" + number))) {
            number++;
        }
        return sibling("." + why + "-" + number);
    }

    private Path sibling(String suffix) {
        return path.resolveSibling(path.getFileName() + suffix);
    }
}
