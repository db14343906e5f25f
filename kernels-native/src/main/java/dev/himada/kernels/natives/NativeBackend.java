package dev.himada.kernels.natives;

import dev.himada.spi.Backend;
import dev.himada.spi.UnavailableException;

/** The back end of Himada's own C kernels. It loads nothing until it is opened. */
public final class NativeBackend implements Backend {
    /** Called by the service loader. */
    public NativeBackend() {}

    @Override
    public String name() {
        return "native";
    }

    @Override
    public boolean primary() {
        return true;
    }

    @Override
    public Library open() throws UnavailableException {
        return Loader.library();
    }
}
