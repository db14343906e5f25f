/** Answers questions about a recorded trace. It serves the command line, and has no public API. */
@SuppressWarnings("module") // The friend is built after this module.
module dev.himada.analysis {
    requires dev.himada.operations;
    requires jdk.jfr;
    requires static org.jspecify;

    exports dev.himada.analysis.query to
            dev.himada.cli;
    exports dev.himada.analysis.stats to
            dev.himada.cli;
    exports dev.himada.analysis.trace to
            dev.himada.cli;
    exports dev.himada.analysis.view to
            dev.himada.cli;
}
