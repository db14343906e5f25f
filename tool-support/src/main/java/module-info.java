/** What the {@code himada} command and the benchmarks share. It has no public API. */
@SuppressWarnings("module") // The friend is built after this module.
module dev.himada.tools {
    requires transitive dev.himada;
    requires transitive dev.himada.operations;
    requires transitive info.picocli;
    requires com.fasterxml.jackson.databind;

    exports dev.himada.tools.chart to
            dev.himada.cli;
    exports dev.himada.tools.terminal to
            dev.himada.cli;
    exports dev.himada.tools.timing to
            dev.himada.cli;
    exports dev.himada.tools.workload to
            dev.himada.cli;
}
