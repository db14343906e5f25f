package dev.himada.kernels.platform;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Finds the folders in which no other user can swap a file between its unpacking and its loading. */
public final class PrivateTempDir {
    private static final int WRITABLE_BY_OTHERS = 0b000_010_010;
    private static final int STICKY = 1 << 9;

    private PrivateTempDir() {}

    /** Returns the folders to try, in order. One that the user names is the only one. */
    public static List<Path> candidates() {
        String named = System.getProperty("jna.tmpdir");
        if (named != null) {
            return List.of(Path.of(named));
        }
        List<Path> folders = new ArrayList<>();
        for (String name : List.of(System.getProperty("java.io.tmpdir"), System.getProperty("user.home"), "/dev/shm")) {
            if (Files.isDirectory(Path.of(name))) {
                folders.add(Path.of(name));
            }
        }
        return folders;
    }

    /** Makes a folder that only this user can enter, under one from which nobody else can move it away. */
    public static Path create(Path parent) throws IOException {
        boolean unix = parent.getFileSystem().supportedFileAttributeViews().contains("unix");
        // Files.createTempDirectory would start SecureRandom, for 50 ms. The name need not be secret: if another user
        // has guessed it, this fails and the next folder is tried.
        Path folder = Files.createDirectories(parent)
                .toRealPath()
                .resolve("himada" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        if (unix) {
            Files.createDirectory(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } else {
            Files.createDirectory(folder);
        }
        try {
            if (unix) {
                // What is above a folder that the user named is the user's to judge.
                check(folder, System.getProperty("jna.tmpdir") == null);
            }
            return folder;
        } catch (IOException e) {
            Files.deleteIfExists(folder);
            throw e;
        }
    }

    private static void check(Path folder, boolean toTheRoot) throws IOException {
        int self = (int) Files.getAttribute(folder, "unix:uid");
        for (Path above = folder.getParent(); above != null; above = toTheRoot ? above.getParent() : null) {
            int owner = (int) Files.getAttribute(above, "unix:uid");
            int mode = (int) Files.getAttribute(above, "unix:mode");
            if ((owner != self && owner != 0) || ((mode & WRITABLE_BY_OTHERS) != 0 && (mode & STICKY) == 0)) {
                throw new IOException("another user could replace what is in " + above);
            }
        }
    }
}
