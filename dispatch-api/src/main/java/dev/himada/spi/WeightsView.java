package dev.himada.spi;

import dev.himada.spi.encoding.EncodedPanels;
import dev.himada.spi.memory.Memory;
import dev.himada.spi.memory.Panels;
import org.jspecify.annotations.Nullable;

/** The state of public weights, kept out of the API. {@link Spans} reads it. */
public abstract class WeightsView extends Span {

    final @Nullable EncodedPanels encoded;

    /** Takes weights that {@link Panels} has laid out. */
    protected WeightsView(Memory panels) {
        super(panels, 0, 0);
        this.encoded = null;
    }

    protected WeightsView(EncodedPanels encoded) {
        super(encoded.memory(), 0, 0);
        this.encoded = encoded;
    }
}
