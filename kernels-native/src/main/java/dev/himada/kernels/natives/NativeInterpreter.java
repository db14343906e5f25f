package dev.himada.kernels.natives;

import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.kernels.x86.LoopCompiler;
import dev.himada.ops.formula.AccumulatorCode;
import dev.himada.ops.formula.Elements;
import dev.himada.ops.formula.Frame;
import dev.himada.ops.formula.Interpreter;
import dev.himada.ops.language.Pass;
import dev.himada.ops.map.MapOperation;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The call into the machine in {@code formula.c}. All but the operands travel in one array of words: the machine's state, the addresses
 * of the microkernels that it calls, the code, and then the operands' places, the numbers, the totals and room for its pointers.
 */
final class NativeInterpreter implements Interpreter {
    private static final int BASES = FEWEST_BASES;

    /** Stands for the slots of a pass that has none, and for a base that is not used. */
    private static final Memory NO_SLOTS = Memory.ofOwn(MemorySegment.NULL);

    // The places of the fields of the C header that each run sets, of those that the pass sets, and of the
    // microkernels.
    private static final int NEXT = 0;
    private static final int FIRST = 1;
    private static final int END = 2;
    private static final int STREAMS = 3;
    private static final int PREFETCHED = 4;
    private static final int LAYOUT = 5;
    private static final int KERNELS = 13;

    private static final List<String> FOLDS = List.of("sum", "min", "max", "peak");

    /** The operands of a shorter pass may be in the caches already. */
    private static final int PREFETCHED_LENGTH = 1 << 19;

    /** A shorter pass is not worth compiling. */
    private static final int COMPILED_LENGTH = 256;

    /** The address of each piece of machine code, so that passes of one structure share it. */
    private static final Map<ByteBuffer, Long> INSTALLED = new ConcurrentHashMap<>();

    private final long kernel;
    private final int vectorBits;

    /** The address of the function that installs machine code, or 0 if passes are not compiled here. */
    private final long installer;

    private final long[] header;
    private final boolean exact;

    /** A frame's words, and where each of their tables starts. */
    private final class Words {
        final boolean compiled;
        final int operandsAt;
        final int numbersAt;
        final int totalsAt;
        final int slots;
        final int linesEach;
        final long[] array;
        final MemorySegment segment;

        Words(Frame frame, boolean compiled) {
            Pass pass = frame.pass;
            long[] code = code(pass, frame.element, compiled);
            this.compiled = compiled;
            this.operandsAt = header.length + code.length;
            this.numbersAt = operandsAt + 2 * pass.operands.length + LoopCompiler.CONSTANTS.size();
            this.totalsAt = numbersAt + pass.numbers.length;
            int stripsAt = totalsAt + pass.reductions.length;
            this.slots = AccumulatorCode.usesSlots(code, pass) ? pass.slots + AccumulatorCode.TEMPORARIES : 0;
            this.linesEach =
                    Math.ceilDiv(STRIP_BYTES / 64, Math.max(1, pass.functions) * AccumulatorCode.PREFETCH_BURSTS);
            int aligned = exact && pass.reductions.length > 0 ? -1 : pass.operands.length - 1;
            this.array = Arrays.copyOf(header, stripsAt + pass.operands.length + slots);
            this.segment = MemorySegment.ofArray(array);
            long[] layout = {
                operandsAt, pass.inputs, pass.operands.length, slots, numbersAt, totalsAt, stripsAt, aligned
            };
            System.arraycopy(layout, 0, array, LAYOUT, KERNELS - LAYOUT);
            System.arraycopy(code, 0, array, header.length, code.length);
            for (int i = 0; i < LoopCompiler.CONSTANTS.size(); i++) {
                array[numbersAt - LoopCompiler.CONSTANTS.size() + i] = bits(frame, LoopCompiler.CONSTANTS.get(i));
            }
        }

        NativeInterpreter owner() {
            return NativeInterpreter.this;
        }
    }

    NativeInterpreter(Symbols symbols) {
        this.kernel = symbols.kernel("formula");
        this.vectorBits = symbols.set().vectorBits();
        this.installer = vectorBits >= 256 && symbols.binary().has("install_code")
                ? symbols.binary().address("install_code")
                : 0;
        this.exact = symbols.form() == Symbols.Form.EXACT;
        this.header = new long[KERNELS + FOLDS.size() + MapOperation.values().length];
        for (int i = 0; i < FOLDS.size(); i++) {
            header[KERNELS + i] = symbols.kernel(FOLDS.get(i));
        }
        for (MapOperation op : MapOperation.values()) {
            header[KERNELS + FOLDS.size() + op.ordinal()] = symbols.kernel(Symbols.name(op));
        }
    }

    @Override
    public int mostBases() {
        return BASES;
    }

    @Override
    public boolean takesSegments() {
        return true;
    }

    @Override
    public void run(Frame frame, int n) {
        Words words = words(frame);
        long[] array = words.array;
        array[NEXT] = array[FIRST] = array[END] = 0;
        array[PREFETCHED] = frame.items() < PREFETCHED_LENGTH ? 0 : words.linesEach;
        array[STREAMS] = frame.placement.streams ? 1 : 0;
        for (int i = 0; i < frame.offsets.length; i++) {
            array[words.operandsAt + 2 * i] = frame.placement.baseOf[i];
            array[words.operandsAt + 2 * i + 1] = frame.offsets[i];
        }
        for (int i = 0; i < frame.numbers.length; i++) {
            array[words.numbersAt + i] = bits(frame, frame.numbers[i]);
        }
        Memory slots = words.slots == 0 ? NO_SLOTS : frame.nativeSlots(words.slots);
        while (true) {
            for (int r = 0; r < frame.totals.length; r++) {
                array[words.totalsAt + r] = Double.doubleToRawLongBits(frame.totals[r]);
            }
            int step = (int) call(frame, words, slots, n);
            for (int r = 0; r < frame.totals.length; r++) {
                frame.totals[r] = Double.longBitsToDouble(array[words.totalsAt + r]);
            }
            if (step < 0) {
                return;
            }
            Elements.run(frame.pass.steps[step], frame, array[FIRST], (int) (array[END] - array[FIRST]));
        }
    }

    private Words words(Frame frame) {
        boolean compiled = frame.items() >= COMPILED_LENGTH;
        if (frame.kept instanceof Words words && equals(words.owner()) && (words.compiled || !compiled)) {
            return words;
        }
        Words words = new Words(frame, compiled);
        frame.kept = words;
        return words;
    }

    private long call(Frame frame, Words words, Memory slots, int n) {
        Object[] b = frame.placement.bases;
        Object first = frame.firstBase();
        if (first instanceof float[] s) {
            return Calls.Formula.call(
                    kernel,
                    words.array,
                    words.segment,
                    slots,
                    s,
                    or(b[1], s),
                    or(b[2], s),
                    or(b[3], s),
                    or(b[4], s),
                    or(b[5], s),
                    or(b[6], s),
                    or(b[7], s),
                    n);
        } else if (first instanceof double[] s) {
            return Calls.Formula.call(
                    kernel,
                    words.array,
                    words.segment,
                    slots,
                    s,
                    or(b[1], s),
                    or(b[2], s),
                    or(b[3], s),
                    or(b[4], s),
                    or(b[5], s),
                    or(b[6], s),
                    or(b[7], s),
                    n);
        }
        Memory s = NO_SLOTS;
        return Calls.Formula.call(
                kernel,
                words.array,
                words.segment,
                slots,
                (Memory) first,
                or(b[1], s),
                or(b[2], s),
                or(b[3], s),
                or(b[4], s),
                or(b[5], s),
                or(b[6], s),
                or(b[7], s),
                n);
    }

    /** A base that is not used must still be passed. */
    @SuppressWarnings("unchecked") // All the bases of a run are of one class.
    private static <T> T or(@Nullable Object base, T other) {
        return base == null ? other : (T) base;
    }

    private static long bits(Frame frame, double number) {
        return frame.element == Element.F32
                ? Float.floatToRawIntBits((float) number)
                : Double.doubleToRawLongBits(number);
    }

    private long[] code(Pass pass, Element element, boolean compiled) {
        // Small integers are boxed without allocation.
        Integer key = compiled && installer != 0 ? vectorBits / 64 + 2 * element.ordinal() + (exact ? 1 : 0) : 0;
        long[] code = pass.translations.get(key);
        if (code == null) {
            code = AccumulatorCode.of(pass);
            if (key != 0) {
                code = LoopCompiler.compile(
                        code, pass.operands.length, vectorBits == 512, element == Element.F64, !exact, this::install);
            }
            pass.translations.put(key, code);
        }
        return code;
    }

    private long install(byte[] machineCode) {
        Long known = INSTALLED.get(ByteBuffer.wrap(machineCode));
        long address = known != null ? known : Calls.Install.call(installer, machineCode, machineCode.length);
        if (address != 0) {
            INSTALLED.put(ByteBuffer.wrap(machineCode), address);
        }
        return address;
    }
}
