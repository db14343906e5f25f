package dev.himada.kernels.vector;

import dev.himada.kernels.vector.loops.Fma;
import dev.himada.ops.base.IsaKernels;
import dev.himada.spi.Backend;
import dev.himada.spi.Family;
import dev.himada.spi.Variant;
import dev.himada.spi.parallel.Workers;
import java.util.ArrayList;
import java.util.List;
import jdk.incubator.vector.VectorShape;

/** The sets of a VM that has passed the probe. */
final class VectorLibrary implements Backend.Library {
    private final List<IsaKernels> sets;

    VectorLibrary() {
        int bits = VectorShape.preferredShape().vectorBitSize();
        // The loops need a power of two, and the tiles a bounded width. SVE promises neither.
        sets = bits == 256 || bits == 512
                ? List.of(new VectorKernelsWide(bits), new VectorKernelsNarrow(128))
                : List.of(new VectorKernelsNarrow(128));
    }

    @Override
    public String description() {
        return "Vector API up to " + sets.getFirst().traits().vectorBits() + " bits, "
                + (Fma.USABLE ? "with" : "without") + " FMA";
    }

    @Override
    public String version() {
        return "1 " + description();
    }

    /**
     * All Vector API code in a JVM shares the JIT's profiles of that API, and a second width in them can make a host's loops box
     * their vectors. So where there is a wider set, the narrow one runs only if it is pinned.
     */
    @Override
    public <K> List<Variant<K>> variants(Family<K> family, Workers workers) {
        int widest = sets.getFirst().traits().vectorBits();
        List<Variant<K>> variants = new ArrayList<>();
        for (Variant<K> variant : IsaKernels.variants(sets, family, workers)) {
            variants.add(
                    variant.traits().vectorBits() == widest
                            ? variant
                            : new Variant<>(variant.name(), variant.traits(), Variant.NEVER, variant.kernels()));
        }
        return variants;
    }
}
