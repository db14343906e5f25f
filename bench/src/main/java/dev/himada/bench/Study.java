package dev.himada.bench;

import java.util.Locale;

/** What the engine is compared with when contenders take turns. */
enum Study {
    PEERS,
    REGRET,
    SAFEPOINTS,
    DISPATCH;

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
