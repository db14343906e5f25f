package dev.himada.spi.family;

import dev.himada.api.Storage;
import dev.himada.spi.Element;
import dev.himada.spi.Family;
import dev.himada.spi.Sizing;
import dev.himada.spi.Variant;
import dev.himada.spi.Workers;
import dev.himada.spi.check.MismatchException;
import dev.himada.spi.driver.Assembly;
import dev.himada.spi.driver.Layered;
import dev.himada.spi.leaf.Toolkit;
import java.util.List;

/** A family whose kernels are drivers around the leaves of an instruction set. */
abstract class LayeredFamily<K> extends Family<K> {
    LayeredFamily(String operation, Element element, Sizing sizing) {
        this(operation, element.label(), element, sizing);
    }

    LayeredFamily(String operation, String suffix, Element element, Sizing sizing) {
        // The first + on strings costs milliseconds of linking, and this runs before a program's first call.
        super(operation.concat(".").concat(suffix), element, sizing);
    }

    abstract List<Variant<K>> assemble(Assembly assembly);

    /** Makes the calls whose results {@link KnownAnswer} has stored. */
    abstract void call(K kernel, KnownAnswer known);

    @Override
    public final void checkKnownAnswer(K kernel, Storage storage, boolean exact) throws MismatchException {
        KnownAnswer.of(this, kernel, storage).compare(name(), exact);
    }

    @Override
    public final List<Variant<K>> assemble(Toolkit toolkit, Workers workers) {
        return assemble(new Assembly(toolkit, element(), workers));
    }

    @Override
    public final K shortcut(K kernel, long maxWork) {
        return Layered.shortcut(kernel, maxWork);
    }
}
