package dev.himada.spi.leaf;

import dev.himada.api.Storage;
import dev.himada.spi.Element;
import dev.himada.spi.Family;
import dev.himada.spi.Traits;
import dev.himada.spi.Variant;
import dev.himada.spi.Workers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One instruction set of a CPU back end. Registering one gives every family its variants for that set. */
public abstract class Toolkit {
    private final String name;
    private final Traits traits;

    /** Names the set, as in {@code native-avx2}. */
    protected Toolkit(String name, Traits traits) {
        this.name = name;
        this.traits = traits;
    }

    public final String name() {
        return name;
    }

    public final Traits traits() {
        return traits;
    }

    /**
     * Returns the leaves on arrays for {@link Storage#HEAP}, on native segments for {@link Storage#OFF_HEAP}, and on
     * any mixture for the other kinds.
     */
    public abstract Leaves<?> leaves(Element element, Storage storage);

    /** Returns the size of one core's second-level cache, or a typical size if it is not known. */
    public int cacheBytes() {
        return 1 << 20;
    }

    /** Returns whether its matrix product is worth racing in several forms: unpacked, and in other block sizes. */
    public boolean alternatives() {
        return false;
    }

    /** Returns this set with sums, searches and light maps that suit operands far beyond the caches, if it has them. */
    public @Nullable Toolkit streaming() {
        return null;
    }

    /** Returns the leaves on bytes, whose base is {@code byte[]} on the heap. */
    public abstract ByteLeaves<?> bytes(Storage storage);

    /**
     * Returns a family's variants for a back end's toolkits. Threads pay only on large calls, which narrow registers do
     * not win, so only the widest toolkit, and the widest exact one, get multi-threaded variants.
     */
    public static <K> List<Variant<K>> variants(List<? extends Toolkit> toolkits, Family<K> family, Workers workers) {
        List<Variant<K>> variants = new ArrayList<>();
        for (Toolkit toolkit : toolkits) {
            boolean widest = true;
            for (Toolkit other : toolkits) {
                widest &= other.traits.exact() != toolkit.traits.exact()
                        || other.traits.vectorBits() <= toolkit.traits.vectorBits();
            }
            variants.addAll(family.assemble(toolkit, widest ? workers : Workers.NONE));
        }
        return variants;
    }
}
