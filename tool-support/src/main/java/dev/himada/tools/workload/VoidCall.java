package dev.himada.tools.workload;

import java.util.function.DoubleSupplier;

/** A call that only writes its output, as something to time. */
public interface VoidCall extends DoubleSupplier {
    void run();

    static DoubleSupplier of(VoidCall call) {
        return call;
    }

    @Override
    default double getAsDouble() {
        run();
        return 0;
    }
}
