package dev.himada.bench.cold;

import java.io.IOException;

/** The parent's side of a case: it starts the children, and turns what they print into rows. */
interface Case {
    void measure(Launcher launcher, int rounds, Report report) throws IOException;
}
