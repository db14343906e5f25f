package dev.himada.tools.terminal;

import dev.himada.store.DamagedFileException;
import java.io.IOException;
import java.nio.file.Path;

/** Reads a file that the user named, and refuses it in one line if that fails. */
public final class UserFiles {
    /** Reads one kind of file. */
    public interface Parser<T> {
        T parse(Path file) throws IOException;
    }

    private UserFiles() {}

    public static <T> T read(Path file, Parser<T> parser) {
        try {
            return parser.parse(file);
        } catch (DamagedFileException e) {
            throw CommandException.badInput(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw CommandException.badFile(file, CommandException.reason(e));
        }
    }
}
