/** The engine that gives each call the fastest correct kernel. Start at {@link dev.himada.AdaptiveEngine}. */
@SuppressWarnings("module") // The friends are built after this module.
module dev.himada {
    requires transitive dev.himada.api;
    requires dev.himada.operations;
    requires dev.himada.thermal;
    requires com.fasterxml.jackson.databind;
    requires static jdk.jfr;
    requires static jdk.management;

    exports dev.himada;
    exports dev.himada.engine to
            dev.himada.cli;
    exports dev.himada.settings to
            dev.himada.cli;
    exports dev.himada.store to
            dev.himada.langchain4j,
            dev.himada.springai,
            dev.himada.tools,
            dev.himada.cli;
    exports dev.himada.policy to
            dev.himada.cli;
    exports dev.himada.race to
            dev.himada.cli;

    uses dev.himada.internal.Backend;
    uses dev.himada.ops.device.DeviceBackend;
}
