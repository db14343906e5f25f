package dev.himada.spi.family;

import dev.himada.spi.Element;
import dev.himada.spi.Family;
import dev.himada.spi.Sizing;
import dev.himada.spi.driver.Layered;

/** A family whose kernels are drivers around the leaves of an instruction set. */
abstract class LayeredFamily<K> extends Family<K> {
    LayeredFamily(String operation, Element element, Sizing sizing) {
        // The first + on strings costs milliseconds of linking, and this runs before a program's first call.
        super(operation.concat(".").concat(element.label()), element, sizing);
    }

    @Override
    public final K shortcut(K kernel, long maxWork) {
        return Layered.shortcut(kernel, maxWork);
    }
}
