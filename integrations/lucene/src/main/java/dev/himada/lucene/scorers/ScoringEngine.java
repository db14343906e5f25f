package dev.himada.lucene.scorers;

import dev.himada.AdaptiveEngine;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The engine of all scorers. It is one for the process, because Lucene makes its readers from nothing but a format's name. */
public final class ScoringEngine {
    private static volatile @Nullable AdaptiveEngine chosen;

    private ScoringEngine() {}

    public static synchronized void set(AdaptiveEngine engine) {
        chosen = engine;
    }

    static AdaptiveEngine get() {
        AdaptiveEngine engine = chosen;
        return engine == null ? start() : engine;
    }

    private static synchronized AdaptiveEngine start() {
        chosen = Objects.requireNonNullElseGet(chosen, AdaptiveEngine::shared);
        return chosen;
    }
}
