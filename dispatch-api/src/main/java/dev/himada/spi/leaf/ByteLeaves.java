package dev.himada.spi.leaf;

import dev.himada.spi.kernel.ByteDot;
import dev.himada.spi.kernel.Search;

/** The inner loops on bytes for one instruction set and storage kind. Each is given up to {@link Leaves#PIECE}. */
public interface ByteLeaves<S> {
    /** Returns the search for the first byte equal to {@code (byte) key}, which gives −1 if there is none. */
    Search<S> indexOf();

    ByteDot<S> dot();
}
