package dev.himada.store;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The temporary file that holds new content until it is complete. Each new draft removes those that dead processes left in its
 * folder.
 *
 * <p>A draft's process holds a lock on an empty file beside it. The operating system releases that lock however the process ends,
 * and it means the same in every container that shares the folder, which a process id does not.
 */
final class Draft implements Closeable {
    private static final String PREFIX = ".himada-";

    /**
     * Closing any channel to a file drops the whole JVM's locks on it, so a JVM must know its own drafts by their names. This is
     * the same for copies of this class in other class loaders.
     */
    private static final String OURS = PREFIX + ProcessHandle.current().pid() + "-"
            + ProcessHandle.current()
                    .info()
                    .startInstant()
                    .orElse(Instant.EPOCH)
                    .toEpochMilli() + "-";

    /** A draft that has no lock file is taken for dead when it has been unchanged for this long. */
    private static final Duration ABANDONED = Duration.ofDays(1);

    final Path path;
    private final @Nullable FileChannel lock;

    private Draft(Path path, @Nullable FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    /** Reserves a name in a folder, and fails if no file can be made there. */
    static Draft in(Path folder, Consumer<Path> temporaries) throws IOException {
        sweep(folder);
        while (true) {
            Path path = folder.resolve(OURS + UUID.randomUUID() + ".tmp");
            if (!AtomicFile.isLocal(path)) {
                return new Draft(path, null);
            }
            Draft draft = new Draft(path, FileChannel.open(sibling(path, ".lock"), CREATE_NEW, WRITE));
            if (draft.claim()) {
                temporaries.accept(sibling(path, ".lock"));
                temporaries.accept(path);
                return draft;
            }
            draft.close();
        }
    }

    /** Fails if another process swept the lock file before it was locked. */
    private boolean claim() {
        try {
            return lock != null && lock.tryLock() != null && Files.exists(sibling(path, ".lock"));
        } catch (IOException e) {
            // The file system has no locks, so no sweep can get this one either.
            return true;
        }
    }

    private static void sweep(Path folder) {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, PREFIX + "*-*-*-*-*.{lock,tmp}")) {
            for (Path file : files) {
                if (!String.valueOf(file.getFileName()).startsWith(OURS)) {
                    removeIfDead(sibling(file, ".tmp"), sibling(file, ".lock"));
                }
            }
        } catch (IOException | DirectoryIteratorException e) {
            // A folder that cannot be listed may still be written.
        }
    }

    private static void removeIfDead(Path draft, Path lockFile) {
        try {
            if (Files.isRegularFile(lockFile, NOFOLLOW_LINKS)) {
                try (FileChannel channel = FileChannel.open(lockFile, READ)) {
                    if (channel.tryLock(0, Long.MAX_VALUE, true) != null) {
                        Files.deleteIfExists(draft);
                        Files.delete(lockFile);
                    }
                }
            } else if (Files.getLastModifiedTime(draft)
                    .toInstant()
                    .isBefore(Instant.now().minus(ABANDONED))) {
                Files.delete(draft);
            }
        } catch (IOException | OverlappingFileLockException e) {
            // It is another user's, or somebody else is removing it.
        }
    }

    private static Path sibling(Path file, String extension) {
        String name = String.valueOf(file.getFileName());
        return file.resolveSibling(name.substring(0, name.lastIndexOf('.')) + extension);
    }

    /** Creates the file, so that only this user can read it. */
    void createPrivate() throws IOException {
        Files.deleteIfExists(path);
        if (has("posix")) {
            Files.createFile(path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        } else {
            Files.createFile(path);
        }
    }

    /** Creates the file, and returns whether renaming it would change nothing about the original but its content. */
    boolean createLike(Path original) throws IOException {
        boolean linked = has("unix") && (int) Files.getAttribute(original, "unix:nlink") > 1;
        if (!linked) {
            try {
                // Only a copy gets the access control list and the other extended attributes.
                Files.copy(original, path, COPY_ATTRIBUTES);
            } catch (IOException e) {
                createPrivate();
            }
            if (!has("posix") || adopt(Files.readAttributes(original, PosixFileAttributes.class))) {
                return true;
            }
        }
        createPrivate();
        return false;
    }

    private boolean adopt(PosixFileAttributes wanted) {
        PosixFileAttributeView view = Files.getFileAttributeView(path, PosixFileAttributeView.class, NOFOLLOW_LINKS);
        try {
            PosixFileAttributes present = view.readAttributes();
            if (!present.owner().equals(wanted.owner())) {
                view.setOwner(wanted.owner());
            }
            if (!present.group().equals(wanted.group())) {
                view.setGroup(wanted.group());
            }
            if (!present.permissions().equals(wanted.permissions())) {
                view.setPermissions(wanted.permissions());
            }
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private boolean has(String view) {
        return AtomicFile.isLocal(path)
                && path.getFileSystem().supportedFileAttributeViews().contains(view);
    }

    /** Returns when the content is on the disk. */
    void write(AtomicFile.Content content) throws IOException {
        try (OutputStream out =
                AtomicFile.isLocal(path) ? new FileOutputStream(path.toFile()) : Files.newOutputStream(path)) {
            AtomicFile.buffered(content, out);
            if (out instanceof FileOutputStream file) {
                file.getFD().sync();
            }
        }
    }

    void replace(Path target) throws IOException {
        if (has("posix")) {
            // Only Windows refuses a rename for a moment, so here it is not retried.
            Files.move(path, target, ATOMIC_MOVE);
        } else {
            SharedFile.move(path, target, ATOMIC_MOVE, REPLACE_EXISTING);
        }
        deleteQuietly(backupOf(target));
    }

    /** Moves the draft to where no sweep removes it. It stays there until the target has been written whole. */
    Path keepAsBackupOf(Path target) throws IOException {
        return Files.move(path, backupOf(target), ATOMIC_MOVE);
    }

    private Path backupOf(Path target) {
        return path.resolveSibling(
                PREFIX + UUID.nameUUIDFromBytes(target.toString().getBytes(StandardCharsets.UTF_8)) + ".saved");
    }

    /** Deletes a leftover of a save. The save has succeeded even if this fails. */
    static void deleteQuietly(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            System.getLogger("dev.himada").log(System.Logger.Level.DEBUG, "cannot remove " + file, e);
        }
    }

    @Override
    public void close() throws IOException {
        deleteQuietly(path);
        if (lock != null) {
            lock.close();
            deleteQuietly(sibling(path, ".lock"));
        }
    }
}
