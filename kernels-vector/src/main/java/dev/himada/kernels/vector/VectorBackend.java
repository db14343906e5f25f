package dev.himada.kernels.vector;

import dev.himada.internal.Backend;
import dev.himada.internal.UnavailableException;
import dev.himada.kernels.vector.loops.VmFlags;

/** The Vector API back end. It touches no class of an optional module until it has found that module. */
public final class VectorBackend implements Backend {
    @Override
    public String name() {
        return "vector";
    }

    @Override
    public Library open() throws UnavailableException {
        require("jdk.incubator.vector", "the Vector API is not loaded");
        require("jdk.management", "the VM flags cannot be read");
        Probe.check(new VmFlags(), System.getProperty("java.vm.info", ""));
        return new VectorLibrary();
    }

    private static void require(String module, String consequence) throws UnavailableException {
        if (ModuleLayer.boot()
                .findModule(module)
                .filter(VectorBackend.class.getModule()::canRead)
                .isEmpty()) {
            throw new UnavailableException(
                    consequence + ": module " + module + " is absent", "start java with --add-modules " + module);
        }
    }
}
