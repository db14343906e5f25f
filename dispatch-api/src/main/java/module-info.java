/** Operand views for users, and the contracts between the engine and its back ends. */
@SuppressWarnings("module") // The friends are built after this module.
module dev.himada.api {
    requires static transitive org.jspecify;

    exports dev.himada.api;
    exports dev.himada.spi to
            dev.himada.operations,
            dev.himada,
            dev.himada.kernels.scalar,
            dev.himada.kernels.vector,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu,
            dev.himada.tools,
            dev.himada.cli,
            dev.himada.analysis;
    exports dev.himada.spi.memory to
            dev.himada.operations,
            dev.himada,
            dev.himada.kernels.scalar,
            dev.himada.kernels.vector,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu,
            dev.himada.tools,
            dev.himada.cli;
    exports dev.himada.spi.jdk21 to
            dev.himada,
            dev.himada.kernels.natives;
    exports dev.himada.spi.encoding to
            dev.himada.operations,
            dev.himada,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu;
    exports dev.himada.spi.parallel to
            dev.himada.operations,
            dev.himada,
            dev.himada.kernels.scalar,
            dev.himada.kernels.vector,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu,
            dev.himada.cli;
    exports dev.himada.spi.waiting to
            dev.himada,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu;
    exports dev.himada.spi.check to
            dev.himada.operations,
            dev.himada,
            dev.himada.cli;
    exports dev.himada.spi.conformance to
            dev.himada,
            dev.himada.cli;
    exports dev.himada.spi.device to
            dev.himada.operations,
            dev.himada,
            dev.himada.kernels.gpu,
            dev.himada.cli;
}
