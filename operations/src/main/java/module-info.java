/** The built-in operations. Each shape of operation has one package, with its contract, reference and drivers. */
@SuppressWarnings("module") // The friends are built after this module.
module dev.himada.operations {
    requires transitive dev.himada.api;

    exports dev.himada.ops to
            dev.himada,
            dev.himada.kernels.scalar,
            dev.himada.kernels.vector,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu,
            dev.himada.tools,
            dev.himada.cli;
    exports dev.himada.ops.base to
            dev.himada,
            dev.himada.kernels.scalar,
            dev.himada.kernels.vector,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu;
    exports dev.himada.ops.device to
            dev.himada,
            dev.himada.kernels.gpu,
            dev.himada.cli;
    exports dev.himada.ops.math to
            dev.himada.kernels.scalar,
            dev.himada.kernels.vector;
    exports dev.himada.ops.map to
            dev.himada,
            dev.himada.kernels.scalar,
            dev.himada.kernels.vector,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu,
            dev.himada.tools,
            dev.himada.cli;
    exports dev.himada.ops.reduce to
            dev.himada,
            dev.himada.cli,
            dev.himada.kernels.scalar,
            dev.himada.kernels.vector,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu;
    exports dev.himada.ops.search to
            dev.himada,
            dev.himada.kernels.scalar,
            dev.himada.kernels.vector,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu;
    exports dev.himada.ops.rows to
            dev.himada,
            dev.himada.kernels.scalar,
            dev.himada.kernels.vector,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu;
    exports dev.himada.ops.gemv to
            dev.himada,
            dev.himada.kernels.scalar,
            dev.himada.kernels.vector,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu;
    exports dev.himada.ops.gemm to
            dev.himada,
            dev.himada.kernels.scalar,
            dev.himada.kernels.vector,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu;
    exports dev.himada.ops.analytics to
            dev.himada.kernels.gpu,
            dev.himada,
            dev.himada.kernels.natives;
    exports dev.himada.ops.routine to
            dev.himada.kernels.gpu,
            dev.himada,
            dev.himada.tools,
            dev.himada.cli;
    exports dev.himada.ops.encoded to
            dev.himada,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu,
            dev.himada.tools,
            dev.himada.cli;
    exports dev.himada.ops.language to
            dev.himada.kernels.gpu,
            dev.himada,
            dev.himada.kernels.natives,
            dev.himada.cli;
    exports dev.himada.ops.formula to
            dev.himada.kernels.gpu,
            dev.himada,
            dev.himada.kernels.natives,
            dev.himada.cli;
    exports dev.himada.ops.attention to
            dev.himada.kernels.gpu,
            dev.himada.kernels.natives,
            dev.himada;
    exports dev.himada.ops.solve to
            dev.himada;
    exports dev.himada.ops.topk to
            dev.himada,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu;
    exports dev.himada.ops.score to
            dev.himada,
            dev.himada.kernels.scalar,
            dev.himada.kernels.vector,
            dev.himada.kernels.natives,
            dev.himada.kernels.gpu;
}
