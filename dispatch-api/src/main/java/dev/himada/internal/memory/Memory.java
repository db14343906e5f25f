package dev.himada.internal.memory;

import dev.himada.api.Storage;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The array or segment behind a view. Kernels get one of these in place of each array when a call is not all on the
 * heap. The fields are public because the JIT stops inlining even accessors in large Vector API methods.
 */
public final class Memory {
    public static final int ARRAY = 1;
    public static final int SEGMENT = 2;
    public static final int SHARED = 4;
    public static final int MAPPED = 8;

    /** The {@code float[]}, {@code double[]} or {@code byte[]} that holds the elements, if one does. */
    public final @Nullable Object array;

    /** The same memory as a segment, made once so that no call has to. Element 0 is element 0 of the array. */
    public final MemorySegment segment;

    /**
     * What a downcall takes for this memory. For Himada's own memory it is a bare address, because threads that pass one
     * shared arena's segment contend on its reference count. The caller must then keep this object reachable.
     */
    public final MemorySegment pointer;

    /** What decides the {@link Storage} of a call: the union of these bits over its operands. */
    public final int traits;

    /** Whether only the thread that owns it may touch it, so that a call on it cannot be shared out. */
    public final boolean confined;

    private Cleaner.@Nullable Cleanable cleanable;

    private Memory(@Nullable Object array, MemorySegment segment, int traits) {
        this(array, segment, segment, traits);
    }

    private Memory(@Nullable Object array, MemorySegment segment, MemorySegment pointer, int traits) {
        this.pointer = pointer;
        this.array = array;
        this.segment = segment;
        this.traits = traits;
        this.confined = array == null && segment.scope().getClass() == Scopes.CONFINED;
    }

    public static Memory of(float[] array) {
        return new Memory(array, MemorySegment.ofArray(array), ARRAY);
    }

    public static Memory of(double[] array) {
        return new Memory(array, MemorySegment.ofArray(array), ARRAY);
    }

    public static Memory of(byte[] array) {
        return new Memory(array, MemorySegment.ofArray(array), ARRAY);
    }

    /**
     * Wraps a segment. One that lies in an array of the right type becomes that whole array, so that heap segments stay
     * out of the segment kernels, whose compiled code they would slow several times. See {@link #indexOf}.
     */
    public static Memory of(MemorySegment segment, Element element) {
        if (segment.byteSize() % element.bytes() != 0) {
            throw new IllegalArgumentException("segment has " + segment.byteSize() + " bytes, which is not a whole "
                    + "number of " + element.label() + " elements");
        }
        if (segment.isNative()) {
            int shared = segment.scope().getClass() == Scopes.SHARED ? SHARED : 0;
            return new Memory(null, segment, SEGMENT | shared | (mayBeMapped(segment) ? MAPPED : 0));
        }
        Object base = segment.address() % element.bytes() == 0 && !segment.isReadOnly()
                ? segment.heapBase().orElse(null)
                : null;
        if (base != null && base.getClass() == element.arrayType()) {
            return element.memoryOf(base);
        }
        return new Memory(null, segment, ARRAY | SEGMENT);
    }

    /**
     * A segment of a typed view of a mapped buffer, such as a {@code FloatBuffer}, cannot be told from that of any direct buffer. Nor
     * can a file at a bare address be told from memory of the global arena.
     */
    private static boolean mayBeMapped(MemorySegment segment) {
        return segment.isMapped()
                || segment.scope().getClass() == Scopes.BUFFER
                || segment.scope().equals(Arena.global().scope());
    }

    /** Returns a new zeroed array. */
    public static Memory onHeap(Element element, int length) {
        return element.memoryOf(Array.newInstance(element.arrayType().componentType(), length));
    }

    /** Wraps native memory of Himada's own, which nothing frees while a call is using it. */
    public static Memory ofOwn(MemorySegment segment) {
        return new Memory(null, segment, MemorySegment.ofAddress(segment.address()), SEGMENT);
    }

    /** Returns new zeroed native memory that starts on a cache line. It is freed when the result becomes unreachable. */
    public static Memory offHeap(Element element, long length) {
        NativeBlock block = new NativeBlock(element.bytes(length));
        Memory memory = ofOwn(block.segment);
        memory.cleanable = block.ownedBy(memory);
        return memory;
    }

    /** Returns whether this is native memory of Himada's own, whose bare address a call may use. */
    @SuppressWarnings("MemorySegmentReferenceEquality") // Both have the same address either way.
    public boolean isOwn() {
        return pointer != segment;
    }

    /** Frees this at once if it came from {@link #offHeap}. No call may be using it. */
    public void free() {
        if (cleanable != null) {
            cleanable.clean();
            NativeBlock.forget(this);
        }
    }

    /** Returns the index here of the first element of the segment that this was made from. */
    public long indexOf(MemorySegment original, Element element) {
        return array == null ? 0 : original.address() / element.bytes();
    }

    /** Returns what kernels for {@code storage} take as an operand: the array on the heap, else this. */
    public Object base(Storage storage) {
        return storage == Storage.HEAP ? Objects.requireNonNull(array) : this;
    }

    /** The API cannot say whether an arena is shared or confined, but the class of its scope can. */
    private static final class Scopes {
        static final Class<?> SHARED = Arena.ofShared().scope().getClass();
        static final Class<?> BUFFER =
                MemorySegment.ofArray(new byte[0]).scope().getClass();
        static final Class<?> CONFINED = Arena.ofConfined().scope().getClass();
    }
}
