/** Plain Java kernels, which run on every JVM. */
module dev.himada.kernels.scalar {
    requires dev.himada.operations;

    provides dev.himada.internal.Backend with
            dev.himada.kernels.scalar.ScalarBackend;
}
