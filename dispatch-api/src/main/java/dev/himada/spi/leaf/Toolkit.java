package dev.himada.spi.leaf;

import dev.himada.api.Storage;
import dev.himada.spi.Element;
import dev.himada.spi.Traits;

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
}
