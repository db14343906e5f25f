package dev.himada.engine;

import dev.himada.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** Guards the engine's writes to its home. Computing goes on when they fail, after one warning. */
final class Disk {
    interface Write {
        void to(Path home) throws IOException;
    }

    final Settings settings;
    private boolean warned;

    Disk(Settings settings) {
        this.settings = settings;
    }

    void write(Write write) {
        try {
            if (settings.persist) {
                write.to(settings.home);
            }
        } catch (IOException | UncheckedIOException e) {
            if (!warned) {
                warned = true;
                Log.warn("Cannot write to " + settings.home + " (" + e + "). Computing goes on, but the log and the "
                        + "profile miss what happens until it can. Set himada.home, or himada.persist=false.");
            }
        }
    }
}
