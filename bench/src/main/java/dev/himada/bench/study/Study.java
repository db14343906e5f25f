package dev.himada.bench.study;

import java.util.Locale;

/** What the engine is compared with when contenders take turns. */
public enum Study {
    PEERS,
    REGRET,
    SAFEPOINTS,
    DISPATCH;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
