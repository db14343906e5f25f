package dev.himada.ops.attention;

import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.ops.gemm.Tiles;
import java.util.List;

/** The packed keys and values of one head, and the weights of a block of its queries. */
final class AttentionScratch {
    /** Scratch for more elements than this is not kept for the next call. */
    private static final long KEPT_ELEMENTS = 1 << 21;

    private static final List<ScratchPool<AttentionScratch>> POOLS = List.of(
            pool(Element.F32, false), pool(Element.F32, true), pool(Element.F64, false), pool(Element.F64, true));

    final Memory spare;
    Memory keys;
    Memory values;
    Memory weights;
    private final Element element;
    private final boolean offHeap;

    private AttentionScratch(Element element, boolean offHeap) {
        this.element = element;
        this.offHeap = offHeap;
        this.spare = Memory.onHeap(element, offHeap ? 0 : Tiles.SPARE);
        this.keys = Memory.onHeap(element, 0);
        this.values = keys;
        this.weights = keys;
    }

    private static ScratchPool<AttentionScratch> pool(Element element, boolean offHeap) {
        return ScratchPool.shared(() -> new AttentionScratch(element, offHeap), AttentionScratch::free);
    }

    /** Returns scratch whose panels are in native memory or in arrays. */
    static AttentionScratch take(Element element, boolean offHeap) {
        return pool(element.ordinal(), offHeap).take();
    }

    private static ScratchPool<AttentionScratch> pool(int element, boolean offHeap) {
        return POOLS.get(2 * element + (offHeap ? 1 : 0));
    }

    void give() {
        if (keys.segment.byteSize() + values.segment.byteSize() + weights.segment.byteSize()
                > element.bytes(KEPT_ELEMENTS)) {
            free();
        } else {
            pool(element.ordinal(), offHeap).give(this);
        }
    }

    void reserve(long keyElements, long valueElements, long weightElements) {
        keys = atLeast(keys, keyElements, offHeap);
        values = atLeast(values, valueElements, offHeap);
        weights = atLeast(weights, weightElements, false);
    }

    private Memory atLeast(Memory memory, long elements, boolean inNativeMemory) {
        if (memory.segment.byteSize() >= element.bytes(elements)) {
            return memory;
        }
        memory.free();
        // Sequences come in all lengths, so this leaves room to grow.
        long roomy = elements > KEPT_ELEMENTS ? elements : Math.max(1 << 14, elements + elements / 2);
        return inNativeMemory ? Memory.offHeap(element, roomy) : Memory.onHeap(element, Math.toIntExact(roomy));
    }

    private void free() {
        keys.free();
        values.free();
    }
}
