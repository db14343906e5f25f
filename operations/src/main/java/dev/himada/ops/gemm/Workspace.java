package dev.himada.ops.gemm;

import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.ScratchPool;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The scratch memory of one matrix product in progress. */
public final class Workspace {
    private static final List<ScratchPool<Workspace>> POOLS = List.of(
            newPool(Element.F32, false),
            newPool(Element.F32, true),
            newPool(Element.F64, false),
            newPool(Element.F64, true));

    /** Holds a packed block of b. */
    public final Memory panels;

    /** An array of {@link Tiles#SPARE} elements. */
    public final Memory spare;

    private final Element element;
    private @Nullable Memory leftArray;
    private @Nullable Memory leftSegment;

    public Workspace(Element element, boolean offHeap) {
        this.element = element;
        int length = Blocking.MOST_BLOCK_BYTES / element.bytes();
        this.panels = offHeap ? Memory.offHeap(element, length) : Memory.onHeap(element, length);
        this.spare = Memory.onHeap(element, Tiles.SPARE);
    }

    private static ScratchPool<Workspace> newPool(Element element, boolean offHeap) {
        return ScratchPool.shared(() -> new Workspace(element, offHeap), Workspace::free);
    }

    /** Returns the pool of the workspaces that suit some tiles. */
    public static ScratchPool<Workspace> pool(Element element, Tiles<?> tiles) {
        return POOLS.get(element.ordinal() * 2 + (tiles.packsOffHeap() ? 1 : 0));
    }

    /** Returns the room for a block of a, in an array or in native memory. Only large products need it. */
    public Memory left(boolean array) {
        if (array && leftArray == null) {
            leftArray = Memory.onHeap(element, Blocking.LEFT_BYTES / element.bytes());
        } else if (!array && leftSegment == null) {
            leftSegment = Memory.offHeap(element, Blocking.LEFT_BYTES / element.bytes());
        }
        return Objects.requireNonNull(array ? leftArray : leftSegment);
    }

    void free() {
        panels.free();
        if (leftSegment != null) {
            leftSegment.free();
        }
    }
}
