/** Vector API kernels. The JDK modules are optional, so that a runtime without them still boots. */
module dev.himada.kernels.vector {
    requires dev.himada.operations;
    requires static jdk.incubator.vector;
    requires static jdk.management;

    provides dev.himada.internal.Backend with
            dev.himada.kernels.vector.VectorBackend;
}
