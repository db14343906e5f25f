package dev.himada.kernels.vector;

import dev.himada.spi.Backend;
import dev.himada.spi.Family;
import dev.himada.spi.Variant;
import dev.himada.spi.Workers;
import dev.himada.spi.leaf.Toolkit;
import java.util.List;
import jdk.incubator.vector.VectorShape;

/** The toolkits of a VM that has passed the probe. */
final class VectorLibrary implements Backend.Library {
    private final List<Toolkit> toolkits;

    VectorLibrary() {
        int bits = VectorShape.preferredShape().vectorBitSize();
        // The loops need a power of two, and the tiles a bounded width. SVE promises neither.
        toolkits = bits == 256 || bits == 512
                ? List.of(new ToolkitWide(bits), new ToolkitNarrow(128))
                : List.of(new ToolkitNarrow(128));
    }

    @Override
    public String description() {
        return "Vector API up to " + toolkits.getFirst().traits().vectorBits() + " bits, "
                + (Fma.USABLE ? "with" : "without") + " FMA";
    }

    @Override
    public String version() {
        return "1 " + description();
    }

    @Override
    public <K> List<Variant<K>> variants(Family<K> family, Workers workers) {
        return Toolkit.variants(toolkits, family, workers);
    }
}
