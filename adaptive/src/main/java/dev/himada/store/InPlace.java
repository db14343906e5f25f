package dev.himada.store;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Overwrites a file that a rename cannot replace. No old byte changes until the new content is complete and the file has grown to
 * hold it, so neither a failure of the content nor a full disk harms it.
 */
final class InPlace {
    /** Threads take turns before they lock a file, as in {@link SharedFile}. */
    private static final Object MUTEX = "dev.himada.store.InPlace";

    /** A folder with less room than this is full. */
    private static final long FULL_BYTES = 1 << 20;

    private interface Edit {
        void apply(RandomAccessFile file) throws IOException;
    }

    private InPlace() {}

    /** Writes a file whose folder takes no draft. The draft goes to the temporary folder, or else behind the old content. */
    static void write(Path target, AtomicFile.Content content, Consumer<Path> temporaries) throws IOException {
        Path folder = Path.of(System.getProperty("java.io.tmpdir"));
        if (Files.isWritable(folder) && folder.toFile().getUsableSpace() > Math.max(FULL_BYTES, Files.size(target))) {
            try (Draft draft = Draft.in(folder, temporaries)) {
                draft.createPrivate();
                if (fits(content, draft, folder)) {
                    copy(draft, target);
                    return;
                }
            }
        }
        edit(target, file -> {
            long old = file.length();
            // The stream shares the descriptor, and is closed with it.
            append(file, grown -> AtomicFile.buffered(content, new FileOutputStream(grown.getFD())));
            long length = file.length() - old;
            transfer(file, old, file, 0, length);
            file.setLength(length);
        });
    }

    private static boolean fits(AtomicFile.Content content, Draft draft, Path folder) throws IOException {
        try {
            draft.write(content);
            return true;
        } catch (IOException e) {
            if (folder.toFile().getUsableSpace() > FULL_BYTES) {
                throw e;
            }
            return false;
        }
    }

    /** Copies a complete draft over a file. If that fails halfway, or the process dies, the draft is kept. */
    static void copy(Draft draft, Path target) throws IOException {
        try (RandomAccessFile source = new RandomAccessFile(draft.path.toFile(), "r")) {
            long length = source.length();
            edit(target, file -> {
                long shared = Math.min(file.length(), length);
                Path backup = draft.keepAsBackupOf(target);
                try {
                    append(file, grown -> transfer(source, shared, grown, shared, length - shared));
                    transfer(source, 0, file, 0, shared);
                    file.setLength(length);
                    file.getFD().sync();
                } catch (IOException e) {
                    throw new IOException(e.getMessage() + "; the new content is kept in " + backup, e);
                }
                Draft.deleteQuietly(backup);
            });
        }
    }

    private static void edit(Path target, Edit edit) throws IOException {
        synchronized (MUTEX) {
            try (RandomAccessFile file = new RandomAccessFile(target.toFile(), "rw")) {
                try {
                    SharedFile.lock(file.getChannel(), target);
                } catch (IOException | OverlappingFileLockException e) {
                    // The lock only keeps two saves from mixing. A file that has no locks, or a long-held one, is still
                    // saved.
                }
                edit.apply(file);
                file.getFD().sync();
            }
        }
    }

    /** Adds to the end of a file, or leaves it as it was. */
    private static void append(RandomAccessFile file, Edit addition) throws IOException {
        long old = file.length();
        try {
            file.seek(old);
            addition.apply(file);
            file.getFD().sync();
        } catch (IOException | RuntimeException | Error e) {
            file.setLength(old);
            throw e;
        }
    }

    private static void transfer(RandomAccessFile from, long start, RandomAccessFile to, long place, long length)
            throws IOException {
        byte[] buffer = new byte[1 << 16];
        for (long done = 0; done < length; done += buffer.length) {
            int count = (int) Math.min(buffer.length, length - done);
            from.seek(start + done);
            from.readFully(buffer, 0, count);
            to.seek(place + done);
            to.write(buffer, 0, count);
        }
    }
}
