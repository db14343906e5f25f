/** Operand views for users, and the contracts between the engine and its back ends. */
@SuppressWarnings("module") // The friends are built after this module.
module dev.himada.api {
    requires static transitive org.jspecify;

    exports dev.himada.api;
    exports dev.himada.internal to
            dev.himada.operations,
            dev.himada,
            dev.himada.kernels.scalar,
            dev.himada.kernels.vector,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu,
            dev.himada.tools,
            dev.himada.cli;
    exports dev.himada.internal.memory to
            dev.himada.operations,
            dev.himada,
            dev.himada.kernels.scalar,
            dev.himada.kernels.vector,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu,
            dev.himada.tools,
            dev.himada.cli;
    exports dev.himada.internal.jdk21 to
            dev.himada,
            dev.himada.kernels.natives;
    exports dev.himada.internal.encoding to
            dev.himada.operations,
            dev.himada,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu;
    exports dev.himada.internal.parallel to
            dev.himada.operations,
            dev.himada,
            dev.himada.kernels.scalar,
            dev.himada.kernels.vector,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu,
            dev.himada.cli;
    exports dev.himada.internal.waiting to
            dev.himada,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu;
    exports dev.himada.internal.check to
            dev.himada.operations,
            dev.himada,
            dev.himada.cli;
    exports dev.himada.internal.conformance to
            dev.himada,
            dev.himada.cli;
    exports dev.himada.internal.device to
            dev.himada.operations,
            dev.himada,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu,
            dev.himada.cli;
}
