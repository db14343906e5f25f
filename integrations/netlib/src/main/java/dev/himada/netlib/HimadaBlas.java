package dev.himada.netlib;

import dev.himada.AdaptiveEngine;
import dev.himada.netlib.routines.NetlibVersion;
import dev.himada.netlib.routines.RoutedBlas;
import dev.ludovic.netlib.blas.BLAS;
import java.util.Objects;

/**
 * A {@link BLAS} that runs on Himada where that is faster, and otherwise on netlib's own code. With this jar ahead of netlib's on the
 * class path, {@link BLAS#getInstance} returns one, so Spark MLlib and Breeze use it with no change of code.
 */
public final class HimadaBlas {
    private HimadaBlas() {}

    /** Returns one on the {@linkplain AdaptiveEngine#shared shared engine}, whatever the order of the class path. */
    public static BLAS create() {
        return create(AdaptiveEngine.shared());
    }

    /** Returns one on an engine. If netlib has a routine that this module does not know, it warns once and returns netlib's own. */
    public static BLAS create(AdaptiveEngine engine) {
        Objects.requireNonNull(engine, "engine");
        BLAS current = BLAS.getInstance();
        return NetlibVersion.SUPPORTED
                ? new RoutedBlas(current instanceof RoutedBlas routed ? routed.netlib() : current, () -> engine)
                : current;
    }

    /** Returns whether {@link BLAS#getInstance} runs on Himada in this JVM. */
    public static boolean isActive() {
        return BLAS.getInstance() instanceof RoutedBlas;
    }
}
