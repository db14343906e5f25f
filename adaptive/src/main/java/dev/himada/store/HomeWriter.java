package dev.himada.store;

import dev.himada.log.Log;
import dev.himada.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** Guards the engine's writes to its home. Computing goes on when they fail, after one warning. */
public final class HomeWriter {
    public interface Write {
        void to(Path home) throws IOException;
    }

    private final Settings settings;
    private boolean warned;

    public HomeWriter(Settings settings) {
        this.settings = settings;
    }

    /** Returns false if the write failed. */
    public boolean write(Write write) {
        try {
            if (settings.persist) {
                write.to(settings.home);
            }
            return true;
        } catch (IOException | UncheckedIOException e) {
            if (!warned) {
                warned = true;
                Log.warn("Cannot write to " + settings.home + " (" + e + "). Computing goes on, but the log and the "
                        + "profile are not saved until it can. Set himada.home, or himada.persist=false.");
            }
            return false;
        }
    }
}
