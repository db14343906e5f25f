package dev.himada.bench.cold;

import java.io.IOException;

/**
 * One case of the cold study, as the parent process runs it: it starts child JVMs, and turns what they print into rows
 * of the report.
 */
interface ColdCase {
    void measure(ChildLauncher launcher, int rounds, ColdReport report) throws IOException;
}
