package dev.himada.race;

import java.lang.management.ManagementFactory;
import java.util.function.LongSupplier;

/** Tells how busy the JIT compiler has been. While it holds a core, a threaded variant cannot show what it can do. */
final class Compiler {
    private static final LongSupplier MILLIS = counter();

    private Compiler() {}

    /** Returns the time spent on finished compilations, which never moves if the runtime cannot tell. */
    static long nanos() {
        return MILLIS.getAsLong() * 1_000_000;
    }

    private static LongSupplier counter() {
        try {
            var compiler = ManagementFactory.getCompilationMXBean();
            if (compiler != null && compiler.isCompilationTimeMonitoringSupported()) {
                return compiler::getTotalCompilationTime;
            }
        } catch (LinkageError e) {
            // The runtime lacks java.management.
        }
        return () -> 0;
    }
}
