package dev.himada.bench.study;

import java.util.Locale;

/** The studies in which the engine and its rivals are timed in alternation within one JVM. */
public enum Study {
    PEERS,
    REGRET,
    SAFEPOINTS,
    DISPATCH,
    DATA;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
