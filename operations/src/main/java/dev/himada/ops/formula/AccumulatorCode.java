package dev.himada.ops.formula;

import dev.himada.ops.language.Operator;
import dev.himada.ops.language.Pass;
import dev.himada.ops.language.Step;
import dev.himada.ops.map.MapOperation;
import java.util.Arrays;

/**
 * Translates a pass for the machine in {@code formula.c}, whose accumulator is half of the vector registers. Light steps follow one
 * another there, with no store between them. Any other step is a call of a microkernel on the whole strip.
 *
 * <p>An instruction is one word. From its low end, it has a byte for the opcode, a byte for a {@link MapOperation}, and 16 bits for each
 * of a, b and c. The opcode is four times the ordinal, plus 1 if a is a number and 2 if b is.
 */
public final class AccumulatorCode {
    /** Up to {@link #COMPILED}, each is light: it stores the accumulator, or computes it from itself, a and b. */
    public enum Instruction {
        LOAD,
        LOAD_PRODUCT,
        /** If b is 1, only the sum that comes next reads it. */
        STORE,
        /** A store that nothing reads again, so that it may bypass the caches. */
        STORE_LAST,
        ADD,
        SUBTRACT,
        SUBTRACT_FROM,
        MULTIPLY,
        DIVIDE,
        DIVIDE_INTO,
        MINIMUM,
        MAXIMUM,
        LESS,
        GREATER,
        LESS_OR_EQUAL,
        GREATER_OR_EQUAL,
        EQUAL,
        NOT_EQUAL,
        NEGATE,
        ABS,
        RELU,
        SQRT,
        WHERE,
        PLUS_PRODUCT,
        MINUS_PRODUCT,
        PRODUCT_MINUS,
        /** The next word is the address of a loop that does the c instructions after it. The bits of b are {@link #ANY_LENGTH} and {@link #FOLDS}. */
        COMPILED,
        /** Maps a to c. */
        CALL,
        /** Maps a and b to c. */
        CALL_BINARY,
        /** These fold a into total b. */
        SUM,
        MIN,
        MAX,
        /** A sum that leaves step c to Java if it comes near to overflowing. */
        MEAN,
        /** Leaves step c to Java if a has a large angle, and then skips the next instruction. */
        CHECK_ANGLES,
        /** Leaves step c to Java. */
        RETURN,
        END;

        public boolean isLight() {
            return compareTo(COMPILED) < 0;
        }

        public boolean isComparison() {
            return compareTo(LESS) >= 0 && compareTo(NOT_EQUAL) <= 0;
        }

        /** Returns how many of a and b a light instruction reads. */
        public int reads() {
            return switch (this) {
                case STORE, STORE_LAST, NEGATE, ABS, RELU, SQRT -> 0;
                case LOAD_PRODUCT, WHERE, PLUS_PRODUCT, MINUS_PRODUCT, PRODUCT_MINUS -> 2;
                default -> 1;
            };
        }
    }

    /** The slots that it needs beyond those of a pass, for numbers that a microkernel takes as strips. */
    public static final int TEMPORARIES = 1;

    /** How often during one function the machine prefetches. */
    public static final int PREFETCH_BURSTS = 4;

    /** A compiled loop is the whole program and uses no slot, so it has no need of strips. */
    public static final int ANY_LENGTH = 1;

    /** A compiled loop adds up the vectors that the next instruction sums, and stores their sum in the place of the last. */
    public static final int FOLDS = 2;

    private static final Instruction[] INSTRUCTIONS = Instruction.values();
    private static final int NOTHING = Integer.MIN_VALUE;

    private final Pass pass;
    private long[] code = new long[16];
    private int length;

    /** The place whose value is in the accumulator. */
    private int held = NOTHING;

    private AccumulatorCode(Pass pass) {
        this.pass = pass;
    }

    public static long[] of(Pass pass) {
        return new AccumulatorCode(pass).translate();
    }

    /** Returns whether some code may need its slots. One run of light instructions does only if it stores to one. */
    public static boolean usesSlots(long[] code, Pass pass) {
        for (int i = instruction(code[0]) == Instruction.COMPILED ? 2 : 0; i < code.length - 1; i++) {
            Instruction instruction = instruction(code[i]);
            if (!instruction.isLight()
                    || (instruction == Instruction.STORE && place(code[i], 0) >= pass.operands.length)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Returns the word of an instruction.
     *
     * @param instruction what it does
     * @param map the ordinal of the operation that it calls
     * @param a a place, which may be that of a number
     * @param b another
     * @param c a strip, a step or a count
     */
    public static long word(Instruction instruction, long map, long a, long b, long c) {
        int opcode = 4 * instruction.ordinal() + (a < 0 ? 1 : 0) + (b < 0 ? 2 : 0);
        return opcode | map << 8 | (a < 0 ? ~a : a) << 16 | (b < 0 ? ~b : b) << 32 | c << 48;
    }

    public static Instruction instruction(long word) {
        return INSTRUCTIONS[(int) (word & 0xFF) / 4];
    }

    /** Returns the place that a word has as a, for an index of 0, or else as b. */
    public static int place(long word, int index) {
        int field = (int) (word >>> (16 * (index + 1))) & 0xFFFF;
        return (word >>> index & 1) == 0 ? field : ~field;
    }

    private long[] translate() {
        for (int i = 0; i < pass.steps.length; i++) {
            if (Step.isLight(pass.steps[i].op())) {
                compute(pass.steps[i]);
                keep(i);
            } else {
                call(pass.steps[i], i);
                held = NOTHING;
            }
        }
        emit(Instruction.END, 0, 0);
        return Arrays.copyOf(code, length);
    }

    private void compute(Step step) {
        boolean binary = isBinary(step);
        boolean reversed = binary && step.x() != held && (step.y() == held || step.x() < 0);
        int first = reversed ? step.y() : step.x();
        int second = reversed ? step.x() : step.y();
        if (first != held && step.op() == MapOperation.MULTIPLY) {
            emit(Instruction.LOAD_PRODUCT, first, second);
            return;
        } else if (first != held) {
            emit(Instruction.LOAD, first, 0);
        }
        if (step.op() != Operator.COPY) {
            emit(instruction(step.op().name(), reversed), second, binary ? 0 : step.z());
        }
    }

    private static boolean isBinary(Step step) {
        return step.op() instanceof MapOperation map
                ? map.inputs() == 2
                : step.op() == Operator.LESS
                        || step.op() == Operator.LESS_OR_EQUAL
                        || step.op() == Operator.EQUAL
                        || step.op() == Operator.NOT_EQUAL;
    }

    private static Instruction instruction(String name, boolean reversed) {
        Instruction plain = Instruction.valueOf(name);
        return !reversed
                ? plain
                : switch (plain) {
                    case SUBTRACT -> Instruction.SUBTRACT_FROM;
                    case DIVIDE -> Instruction.DIVIDE_INTO;
                    case LESS -> Instruction.GREATER;
                    case LESS_OR_EQUAL -> Instruction.GREATER_OR_EQUAL;
                    default -> plain;
                };
    }

    /** Stores a step's result, unless it is a temporary whose one use is by the next step, in the accumulator. */
    private void keep(int index) {
        Step step = pass.steps[index];
        held = step.to();
        if (held < pass.operands.length) {
            emit(step.uses() == 0 ? Instruction.STORE_LAST : Instruction.STORE, held, 0);
            return;
        }
        Step next = pass.steps[index + 1];
        if (step.uses() > 1
                || !Step.isLight(next.op())
                || !(next.x() == held || (isBinary(next) && next.y() == held))) {
            boolean summed =
                    step.uses() == 1 && next.x() == held && (next.op() == Operator.SUM || next.op() == Operator.COUNT);
            emit(Instruction.STORE, held, summed ? 1 : 0);
        }
    }

    private void call(Step step, int index) {
        if (step.op() instanceof MapOperation map) {
            int x = asStrip(step.x());
            int y = asStrip(step.y());
            if (map.takesAngles()) {
                emit(Instruction.CHECK_ANGLES, map.ordinal(), x, 0, index);
            }
            emit(map.inputs() == 2 ? Instruction.CALL_BINARY : Instruction.CALL, map.ordinal(), x, y, step.to());
        } else if (step.op() == Operator.REMAINDER) {
            emit(Instruction.RETURN, 0, 0, 0, index);
        } else {
            emit(
                    step.op() == Operator.COUNT
                            ? Instruction.SUM
                            : instruction(step.op().name(), false),
                    0,
                    step.x(),
                    step.to(),
                    index);
        }
    }

    /** At most one operand of a step is a number, unless it has three. */
    private int asStrip(int place) {
        if (place >= 0) {
            return place;
        }
        int temporary = pass.operands.length + pass.slots;
        emit(Instruction.LOAD, place, 0);
        emit(Instruction.STORE, temporary, 0);
        return temporary;
    }

    private void emit(Instruction instruction, int a, int b) {
        emit(instruction, 0, a, b, 0);
    }

    private void emit(Instruction instruction, long map, long a, long b, long c) {
        if (length == code.length) {
            code = Arrays.copyOf(code, 2 * length);
        }
        code[length++] = word(instruction, map, a, b, c);
    }
}
