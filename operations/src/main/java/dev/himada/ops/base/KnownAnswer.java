package dev.himada.ops.base;

import dev.himada.api.Storage;
import dev.himada.internal.check.Hashes;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;

/**
 * The inputs of a family's known-answer calls, and a checksum of their results. A program's first call waits for this,
 * so it uses no reference and few classes.
 */
public final class KnownAnswer {
    /** 7 reaches only the tail of a kernel. 309 reaches its unrolled loop, its loop of single vectors and its tail. */
    public static final List<Integer> LENGTHS = List.of(7, 309);

    /** The checksums, by family. {@code KnownAnswerTest} makes them from kernels that it has held to the reference. */
    static final String FILE = "known-answers.properties";

    /** The relative error allowed in a checksum: far more than rounding causes, and far less than one wrong result does. */
    private static final double TOLERANCE = 2e-5;

    private final Element element;
    private final Storage storage;
    private final List<Arena> arenas = new ArrayList<>();
    private int state = 1;
    private int operands;
    private int results;
    private double sum;
    private double magnitude;
    private long hash;

    private KnownAnswer(Element element, Storage storage) {
        this.element = element;
        this.storage = storage;
    }

    /** Makes a family's calls on a kernel. */
    static <K> KnownAnswer of(BuiltInFamily<K> family, K kernel, Storage storage) {
        KnownAnswer known = new KnownAnswer(family.element(), storage);
        try {
            family.call(kernel, known);
        } finally {
            for (Arena arena : known.arenas) {
                arena.close();
            }
        }
        return known;
    }

    public Memory input(int length) {
        return input(length, element);
    }

    /** Returns the next operand: numbers between −1 and 1 that use every bit of a float, or any bytes. */
    public Memory input(int length, Element type) {
        Memory memory = Memory.onHeap(type, length);
        Object array = memory.base(Storage.HEAP);
        for (int i = 0; i < length; i++) {
            state = state * 1_664_525 + 1_013_904_223;
            if (array instanceof byte[] bytes) {
                bytes[i] = (byte) (state >> 24);
            } else {
                type.set(array, i, (state >> 8 | 1) * 0x1p-23);
            }
        }
        return place(memory, type);
    }

    /** Puts an array where the storage kind has its operands. Those of a mixed call alternate. */
    public Memory place(Memory array, Element type) {
        return storage == Storage.OFF_HEAP || (storage != Storage.HEAP && operands++ % 2 == 0)
                ? offHeap(array, type)
                : array;
    }

    public Memory offHeap(Memory values, Element type) {
        Arena arena = Arena.ofConfined();
        arenas.add(arena);
        return Memory.of(arena.allocate(values.segment.byteSize(), 64).copyFrom(values.segment), type);
    }

    /** Returns what a kernel takes for an operand. */
    public Object base(Memory operand) {
        return operand.base(storage);
    }

    public void add(Memory output) {
        Memory copy = Memory.onHeap(element, (int) (output.segment.byteSize() / element.bytes()));
        copy.segment.copyFrom(output.segment);
        for (int i = 0; i < copy.segment.byteSize() / element.bytes(); i++) {
            add(element.get(copy.base(Storage.HEAP), i));
        }
    }

    /**
     * Adds a result to the checksum. Its weight depends on its position, so results that change places are noticed. A NaN,
     * such as the square root of a negative input, counts as 3, so that the checksum stays a number.
     */
    public void add(double result) {
        double weighted = (Double.isNaN(result) ? 3 : result) * (1 + results++ % 13 / 8.0);
        sum += weighted;
        magnitude += Math.abs(weighted);
        hash = Hashes.addValue(hash, result);
    }

    /** Returns the checksum as it is stored: the weighted sum, and a hash of the bits. */
    String checksum() {
        return sum + " " + hash;
    }

    void compare(String family, boolean exact) throws MismatchException {
        String[] stored = Objects.requireNonNull(Stored.CHECKSUMS.getProperty(family), family)
                .split(" ", 2);
        if (!(Math.abs(sum - Double.parseDouble(stored[0])) <= TOLERANCE * magnitude)) {
            throw new MismatchException(family + " on " + storage + ": the checksum of its known answers is " + sum
                    + " instead of " + stored[0]);
        }
        if (exact && hash != Long.parseLong(stored[1])) {
            throw new MismatchException(family + " on " + storage + ": its bits differ from the deterministic ones");
        }
    }

    private static final class Stored {
        static final Properties CHECKSUMS = new Properties();

        static {
            try (InputStream in = KnownAnswer.class.getResourceAsStream(FILE)) {
                CHECKSUMS.load(Objects.requireNonNull(in, FILE));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
