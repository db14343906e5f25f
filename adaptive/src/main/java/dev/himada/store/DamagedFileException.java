package dev.himada.store;

import java.io.IOException;
import java.nio.file.Path;

/** A file could be read, but does not hold what it should. */
public final class DamagedFileException extends IOException {
    private static final long serialVersionUID = 1;

    public DamagedFileException(Path file, String reason) {
        super(file + ": " + reason);
    }
}
