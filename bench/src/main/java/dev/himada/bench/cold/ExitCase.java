package dev.himada.bench.cold;

import dev.himada.bench.cold.ColdReportRow.Unit;
import dev.himada.bench.cold.program.EmptyProgram;
import dev.himada.bench.cold.program.ExitProgram;
import java.io.IOException;
import java.nio.file.Path;

/** Compares the wall time of a JVM that takes one dot product with that of one that does nothing. */
final class ExitCase implements ColdCase {
    private static final int RUNS = 11;

    @Override
    public void measure(ChildLauncher launcher, int rounds, ColdReport report) throws IOException {
        for (int run = 0; run < RUNS; run++) {
            report.row("exit", launcher.vectorApi(), "empty", Unit.NANOSECONDS, null)
                    .add(wallNanos(launcher, ExitProgram.class), wallNanos(launcher, EmptyProgram.class));
        }
    }

    private static double wallNanos(ChildLauncher launcher, Class<?> main) throws IOException {
        Path home = launcher.homes().empty();
        long start = System.nanoTime();
        launcher.run(home, main);
        return (double) (System.nanoTime() - start);
    }
}
