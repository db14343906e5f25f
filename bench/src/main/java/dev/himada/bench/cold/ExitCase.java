package dev.himada.bench.cold;

import dev.himada.bench.cold.Row.Unit;
import java.io.IOException;
import java.nio.file.Path;

/** Compares the wall time of a JVM that takes one dot product with that of one that does nothing. */
final class ExitCase implements Case {
    private static final int RUNS = 11;

    @Override
    public void measure(Launcher launcher, int rounds, Report report) throws IOException {
        for (int run = 0; run < RUNS; run++) {
            report.row("exit", launcher.vectorApi(), "empty", Unit.NANOSECONDS, null)
                    .add(wallNanos(launcher, ExitProgram.class), wallNanos(launcher, EmptyProgram.class));
        }
    }

    private static double wallNanos(Launcher launcher, Class<?> main) throws IOException {
        Path home = launcher.homes().empty();
        long start = System.nanoTime();
        launcher.run(home, main);
        return (double) (System.nanoTime() - start);
    }
}
