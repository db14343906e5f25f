package dev.himada.kernels.scalar;

import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.Variant;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.IsaKernels;
import java.util.List;

/** The back end of last resort. It needs nothing of the machine, so it has no probe and is its own library. */
public final class ScalarBackend implements Backend, Backend.Library {
    private final List<IsaKernels> sets = List.of(new ScalarKernels(false), new ScalarKernels(true));

    @Override
    public String name() {
        return "scalar";
    }

    @Override
    public boolean baseline() {
        return true;
    }

    @Override
    public Library open() {
        return this;
    }

    @Override
    public String description() {
        return "plain Java";
    }

    @Override
    public String version() {
        return "2";
    }

    @Override
    public <K> List<Variant<K>> variants(Family<K> family, Workers workers) {
        return IsaKernels.variants(sets, family, workers);
    }
}
