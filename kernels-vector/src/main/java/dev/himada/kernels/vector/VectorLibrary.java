package dev.himada.kernels.vector;

import dev.himada.api.Storage;
import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.Variant;
import dev.himada.internal.parallel.Workers;
import dev.himada.kernels.vector.loops.Fma;
import dev.himada.ops.base.IsaKernels;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import jdk.incubator.vector.FloatVector;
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
            boolean wide = variant.traits().vectorBits() == widest;
            variants.add(new Variant<>(
                    variant.name(),
                    variant.traits(),
                    wide ? variant.suits() : Variant.NEVER,
                    wide ? variant.favoured() : Variant.NEVER,
                    storage -> serves(storage) ? variant.kernels().apply(storage) : null));
        }
        return variants;
    }

    /** The JVM exits if a compiled vector load faults, as one does in a mapped file that has been truncated. */
    private static boolean serves(Storage storage) {
        return switch (storage) {
            case HEAP, OFF_HEAP -> true;
            case MIXED, SHARED -> Segments.ANY_LOADS;
            case MAPPED -> false;
        };
    }

    /** A call on mixed storage may bring a segment over any kind of array. JDK 21 loads vectors only from those over bytes. */
    private static final class Segments {
        static final boolean ANY_LOADS = probe();

        private static boolean probe() {
            try {
                var species = FloatVector.SPECIES_PREFERRED;
                var unused = FloatVector.fromMemorySegment(
                        species, MemorySegment.ofArray(new float[species.length()]), 0, ByteOrder.nativeOrder());
                return true;
            } catch (IllegalArgumentException e) {
                return false;
            }
        }
    }
}
