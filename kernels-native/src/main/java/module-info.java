/** C kernels for each instruction set, loaded and called through the foreign function API. */
module dev.himada.kernels.natives {
    requires dev.himada.operations;

    provides dev.himada.internal.Backend with
            dev.himada.kernels.natives.NativeBackend,
            dev.himada.kernels.blas.BlasBackend;
}
