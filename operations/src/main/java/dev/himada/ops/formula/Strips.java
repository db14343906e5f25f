package dev.himada.ops.formula;

import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.ScratchPool;
import org.jspecify.annotations.Nullable;

/** The scratch strips that a thread borrows for a pass. All formulas share them, so they stay in the cache. */
final class Strips {
    private static final ScratchPool<Strips> FLOATS = ScratchPool.shared(() -> new Strips(Element.F32), Strips::free);
    private static final ScratchPool<Strips> DOUBLES = ScratchPool.shared(() -> new Strips(Element.F64), Strips::free);

    /** More strips than this are not kept. */
    private static final int MOST_KEPT = 512;

    private final Element element;
    private Memory array;
    private int inArray;
    private @Nullable Memory aligned;
    private int inAligned;

    private Strips(Element element) {
        this.element = element;
        this.array = Memory.onHeap(element, 0);
    }

    static Strips take(Element element) {
        return (element == Element.F32 ? FLOATS : DOUBLES).take();
    }

    Memory onHeap(int count) {
        if (inArray < count) {
            array = Memory.onHeap(element, count * (Interpreter.STRIP_BYTES / element.bytes()));
            inArray = count;
        }
        return array;
    }

    /** Returns native memory that starts on a cache line. */
    Memory offHeap(int count) {
        if (aligned == null || inAligned < count) {
            free();
            inAligned = Math.max(count, 8);
            aligned = Memory.offHeap(element, (long) inAligned * Interpreter.STRIP_BYTES / element.bytes());
        }
        return aligned;
    }

    void give() {
        if (inArray + inAligned <= MOST_KEPT) {
            (element == Element.F32 ? FLOATS : DOUBLES).give(this);
        } else {
            free();
        }
    }

    private void free() {
        if (aligned != null) {
            aligned.free();
            aligned = null;
        }
    }
}
