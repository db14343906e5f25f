package dev.himada.bench.cold;

import java.io.IOException;

/** The parent's side of a case: it starts the children, and turns what they print into rows. */
interface ColdCase {
    void measure(ChildLauncher launcher, int rounds, ColdReport report) throws IOException;
}
