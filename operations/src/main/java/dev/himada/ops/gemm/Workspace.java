package dev.himada.ops.gemm;

import dev.himada.spi.memory.Element;
import dev.himada.spi.memory.Memory;

/** The scratch memory of one matrix product in progress. */
public final class Workspace {
    /** The bytes in {@link #panels}. */
    public static final int PANEL_BYTES = 1000 * 1024;

    /** Holds a packed block of b. */
    public final Memory panels;

    /** An array of {@link Tiles#SPARE} elements. */
    public final Memory spare;

    public Workspace(Element element, boolean offHeap) {
        int length = PANEL_BYTES / element.bytes();
        this.panels = offHeap ? Memory.offHeap(element, length) : Memory.onHeap(element, length);
        this.spare = Memory.onHeap(element, Tiles.SPARE);
    }
}
