package dev.himada.ops.base;

import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.Sizing;
import dev.himada.internal.Variant;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.memory.Element;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A family of Himada's own, whose CPU kernels are drivers around the microkernels of an instruction set. */
public abstract class BuiltInFamily<K> extends Family<K> {
    protected BuiltInFamily(String operation, Element element, Sizing sizing) {
        this(operation, element.label(), element, sizing);
    }

    protected BuiltInFamily(String operation, String suffix, Element element, Sizing sizing) {
        super(operation + "." + suffix, element, sizing);
    }

    /**
     * Returns the enum constant that says what the family computes, or null if it is composed of other families' operations.
     * A back end that supplies whole kernels, as a GPU does, goes by this.
     */
    public @Nullable Enum<?> operation() {
        return null;
    }

    /** Returns whether an instruction set has the microkernels that the family cannot do without. */
    protected abstract boolean runsOn(VariantFactory factory);

    /** Returns the variants for an instruction set that the family {@linkplain #runsOn runs on}. This loads no kernel. */
    protected abstract List<Variant<K>> variants(VariantFactory factory);

    /** Makes the calls whose results {@link KnownAnswer} has stored. */
    protected abstract void call(K kernel, KnownAnswer known);

    @Override
    public final void checkKnownAnswer(K kernel, Storage storage, boolean exact) throws MismatchException {
        KnownAnswer.of(this, kernel, storage).compare(builtInName(), exact);
    }

    @Override
    public final K shortcut(K kernel, long maxWork) {
        return Layered.shortcut(kernel, maxWork);
    }
}
