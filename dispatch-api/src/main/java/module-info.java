/** Operand views for users, and the contracts between the engine and its back ends. */
@SuppressWarnings("module") // The friends are built after this module.
module dev.himada.api {
    requires static transitive org.jspecify;

    exports dev.himada.api;
    exports dev.himada.spi to
            dev.himada.kernels.gpu,
            dev.himada,
            dev.himada.cli,
            dev.himada.kernels.scalar,
            dev.himada.kernels.vector,
            dev.himada.kernels.natives;
    exports dev.himada.spi.kernel to
            dev.himada.kernels.gpu,
            dev.himada,
            dev.himada.cli,
            dev.himada.kernels.scalar,
            dev.himada.kernels.vector,
            dev.himada.kernels.natives;
    exports dev.himada.spi.leaf to
            dev.himada,
            dev.himada.kernels.scalar,
            dev.himada.kernels.vector,
            dev.himada.kernels.natives;
    exports dev.himada.spi.driver to
            dev.himada.kernels.gpu,
            dev.himada,
            dev.himada.kernels.natives;
    exports dev.himada.spi.family to
            dev.himada.kernels.gpu,
            dev.himada.kernels.natives,
            dev.himada,
            dev.himada.cli;
    exports dev.himada.spi.device to
            dev.himada,
            dev.himada.cli,
            dev.himada.kernels.gpu;
    exports dev.himada.spi.check to
            dev.himada,
            dev.himada.cli;
}
