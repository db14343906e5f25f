package dev.himada.engine;

import dev.himada.spi.Backend;
import java.util.ArrayList;
import java.util.List;

/** What an engine is built from besides its settings. */
public final class Parts {
    /** Back ends to use as well as those that the service loader finds. */
    public final List<Backend> backends = new ArrayList<>();
}
