package dev.himada.internal.check;

import dev.himada.api.Storage;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The source of a trial's operands. Closing it frees those that are off the heap. One thread uses it, but any thread
 * may read and write its operands. A pattern and a seed give the same values on every kind of storage.
 */
public final class Scratch implements AutoCloseable {
    /** Timing operands repeat after this many elements: a prime, and more than a branch predictor can learn. */
    private static final int PERIOD = 32_749;

    /** The least padding after an operand, in elements: four of the widest vectors. */
    private static final int PADDING = 64;

    private static final int ALTERNATING = 0xAAAAAAAA;

    private final Storage storage;
    private final boolean timing;
    private final boolean sampled;
    private final boolean sharedArena;
    private final @Nullable SegmentAllocator allocator;
    private final ScratchArena blocks = new ScratchArena();
    private InputPattern pattern = InputPattern.RANDOM;
    private SplittableRandom random = new SplittableRandom(0);
    private int direction = 1;
    private int operands;
    private boolean anywhere;
    private boolean wholeRange = true;
    /** One bit for each operand of a mixed call, set if it is native. */
    private int placement = ALTERNATING;

    private Scratch(Storage storage, boolean timing, boolean sampled, @Nullable SegmentAllocator allocator) {
        this.storage = storage;
        this.timing = timing;
        this.sampled = sampled;
        this.sharedArena = storage == Storage.SHARED || storage == Storage.MAPPED;
        this.allocator = allocator;
    }

    /** Returns operands as a caller would have them: dense, not in place, and filled with ordinary random values. */
    public static Scratch forTiming(Storage storage) {
        return new Scratch(storage, true, true, null);
    }

    /** Returns awkward operands: at odd offsets, amid poisoned padding, and at times strided or in place. */
    public static Scratch forChecks(Storage storage) {
        return new Scratch(storage, false, false, null);
    }

    /** Returns awkward operands that may be large. Unlike timing operands they do not repeat, but outputs are sampled. */
    public static Scratch forLargeChecks(Storage storage) {
        return new Scratch(storage, false, true, null);
    }

    /** Returns awkward operands with no padding at either end, so that {@code allocator} decides what lies there. */
    public static Scratch forChecks(Storage storage, SegmentAllocator allocator) {
        return new Scratch(storage, false, false, allocator);
    }

    /** Starts on the operands of another trial, and returns this. Earlier trials must not be used again. */
    public Scratch begin(InputPattern next, long seed) {
        pattern = next;
        random = new SplittableRandom(seed);
        direction = 1;
        operands = 0;
        anywhere = false;
        // The first two operands always lie apart.
        placement = timing ? ALTERNATING : (random.nextInt() << 2) | (1 + choose(2));
        return this;
    }

    /**
     * Makes trials excuse wrong results at the extreme magnitudes that only Himada's own kernels must handle, and
     * returns this.
     */
    public Scratch forUserKernel() {
        wholeRange = false;
        return this;
    }

    /** Returns whether a kernel must also be right on vectors whose squares overflow or underflow. */
    public boolean wholeRange() {
        return wholeRange;
    }

    public Storage storage() {
        return storage;
    }

    public InputPattern pattern() {
        return pattern;
    }

    /** Returns whether the operands may be too large to check in full. */
    public boolean timing() {
        return timing;
    }

    /** Picks one of {@code count} ways to make a call. Way 0 is the usual one, and the only one that is timed. */
    public int choose(int count) {
        return timing ? 0 : random.nextInt(count);
    }

    /** Picks a position below {@code n}, just before or at the start of a block. */
    public int edge(int n) {
        return Fill.edge(n, random);
    }

    /**
     * Returns the positions below {@code count} to check: all of them, or for large operands at most {@code most}, which
     * is at least 2. A quarter of those lie at each end, where the tails are.
     */
    public long[] sample(long count, int most) {
        int limit = sampled ? most : Integer.MAX_VALUE;
        long[] positions = new long[(int) Math.min(count, limit)];
        int end = Math.max(1, limit / 4);
        for (int i = 0; i < positions.length; i++) {
            if (count <= limit || i < end) {
                positions[i] = i;
            } else if (i >= limit - end) {
                positions[i] = count - (limit - i);
            } else {
                positions[i] = end + (count - 2L * end) * (i - end + 1) / (limit - 2L * end + 1);
            }
        }
        return positions;
    }

    /** Puts the remaining operands of this trial on or off the heap, whatever the storage kind. */
    public void placeAnywhere() {
        anywhere = true;
    }

    /** Makes the hot elements and the poison of this trial negative, so that they decide a minimum. */
    public void seekLeast() {
        direction = -1;
    }

    /** Returns an input with contiguous rows. */
    public Operand input(String name, Role role, Element element, long rows, long cols) {
        return input(name, role, element, rows, cols, false);
    }

    /** Returns an input whose columns are contiguous if it is {@code transposed}. Patterns run along its rows. */
    public Operand input(String name, Role role, Element element, long rows, long cols, boolean transposed) {
        // The padding must spoil the result of a kernel that reads it. A maximum instruction may drop a NaN, and a
        // product with a masked zero hides any finite value, so both kinds are tried.
        double poison =
                choose(2) == 0 ? Double.NaN : direction * element.precision().maxValue();
        return input(name, role, element, layout(rows, cols, transposed), poison);
    }

    /** Returns an input of signed bytes, with contiguous rows and {@code poison} around them. */
    public Operand bytes(String name, Role role, long rows, long cols, byte poison) {
        return input(name, role, Element.I8, layout(rows, cols, false), poison);
    }

    private Operand input(String name, Role role, Element element, Layout layout, double poison) {
        Memory image = image(element, layout, poison);
        Object array = image.base(Storage.HEAP);
        // A timing image is filled as one row, whatever the shape.
        Layout filled = timing ? new Layout(1, imageLength(layout), false, 0, 0, 0) : layout;
        double[] values = new double[Math.toIntExact(filled.cols())];
        for (int row = 0; row < filled.rows() && values.length > 0; row++) {
            if (!element.isFloatingPoint()) {
                pattern.fill(role).bytes(values, row, random);
            } else {
                pattern.fill(role).row(values, row, element.precision(), direction, random);
            }
            store(element, array, filled, row, values);
        }
        return operand(name, element, layout, image, role == Role.ONLY);
    }

    /** Returns an output full of NaN. Its padding is finite, because arithmetic on a NaN could leave it unchanged. */
    public Operand output(String name, Element element, long rows, long cols) {
        Layout layout = layout(rows, cols, false);
        Memory image = image(element, layout, timing ? Double.NaN : -Math.PI);
        if (!timing) {
            double[] values = new double[Math.toIntExact(cols)];
            Arrays.fill(values, Double.NaN);
            for (int row = 0; row < rows; row++) {
                store(element, image.base(Storage.HEAP), layout, row, values);
            }
        }
        return operand(name, element, layout, image, false).writable();
    }

    /** Returns an output of the shape of {@code input}, which at times is the input itself. */
    public Operand outputOrInPlace(String name, Element element, Operand input) {
        return choose(3) == 1 ? input.writable() : output(name, element, input.rows(), input.cols());
    }

    private Layout layout(long rows, long cols, boolean transposed) {
        int before = choose(4) == 0 ? 0 : 1 + 2 * choose(PADDING / 2);
        int gap = choose(2) == 0 ? 0 : 1 + choose(9);
        boolean padded = !timing && allocator == null;
        return new Layout(rows, cols, transposed, padded ? before : 0, gap, padded ? PADDING : 0);
    }

    private int imageLength(Layout layout) {
        return Math.toIntExact(timing ? Math.min(layout.length(), PERIOD) : layout.length());
    }

    private Memory image(Element element, Layout layout, double value) {
        Memory image = Memory.onHeap(element, imageLength(layout));
        if (image.array instanceof float[] floats) {
            Arrays.fill(floats, (float) value);
        } else if (image.array instanceof byte[] bytes) {
            Arrays.fill(bytes, (byte) value);
        } else {
            Arrays.fill((double[]) image.base(Storage.HEAP), value);
        }
        return image;
    }

    private static void store(Element element, Object array, Layout layout, int row, double[] values) {
        long start = layout.index(row, 0);
        long step = layout.colStride();
        for (int col = 0; col < values.length; col++) {
            element.set(array, start + col * step, values[col]);
        }
    }

    private Operand operand(String name, Element element, Layout layout, Memory image, boolean alone) {
        int slot = operands++;
        Storage kind = anywhere ? Storage.MIXED : storage;
        boolean offHeap = switch (kind) {
            case HEAP -> false;
            case OFF_HEAP -> true;
            case MIXED, SHARED, MAPPED -> (alone && sharedArena) || (placement >>> slot & 1) != 0;
        };
        Memory memory;
        if (offHeap) {
            long bytes = layout.length() * element.bytes();
            MemorySegment segment =
                    allocator == null ? blocks.take(slot, bytes) : allocator.allocate(bytes, element.bytes());
            // A downcall pays more for a shared arena's segment, which must not skew the timing of other storage kinds.
            memory = sharedArena ? Memory.of(segment, element) : Memory.ofOwn(segment);
        } else {
            memory = Memory.onHeap(element, Math.toIntExact(layout.length()));
        }
        return new Operand(name, element, layout, memory, kind, image);
    }

    @Override
    public void close() {
        blocks.close();
    }
}
