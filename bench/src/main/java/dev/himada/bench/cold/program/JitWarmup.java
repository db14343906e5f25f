package dev.himada.bench.cold.program;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;

/** Repeats some work until the JIT compiler has nothing left to do for it. */
final class JitWarmup {
    private static final long WINDOW_NANOS = 500_000_000;
    private static final int MAX_WINDOWS = 40;
    private static final long QUIET_MILLIS = 10;

    /** A compilation is counted only when it ends, so one quiet window could lie within a long one. */
    private static final int QUIET_WINDOWS = 2;

    private JitWarmup() {}

    static void repeatUntilQuiet(Runnable work) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        int quiet = 0;
        for (int window = 0; window < MAX_WINDOWS && quiet < QUIET_WINDOWS; window++) {
            long compiled = compiler.getTotalCompilationTime();
            long start = System.nanoTime();
            do {
                work.run();
            } while (System.nanoTime() - start < WINDOW_NANOS);
            quiet = compiler.getTotalCompilationTime() - compiled <= QUIET_MILLIS ? quiet + 1 : 0;
        }
    }
}
