package dev.himada.kernels.x86;

import dev.himada.ops.formula.AccumulatorCode;
import dev.himada.ops.formula.AccumulatorCode.Instruction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * Compiles each run of light instructions into one loop. The interpreter loads an operand each time that it is named, and waits for
 * one instruction's divisions before it starts the next. A loop keeps operands in registers and overlaps everything, which makes plain
 * arithmetic twice as fast. Only opcodes and the numbers of places reach the machine code.
 */
public final class LoopCompiler {
    /** The numbers that a loop needs, which lie just before those of the pass. */
    public static final List<Double> CONSTANTS = List.of(0.0, 1.0, -0.0);

    private static final int ZERO = -3;
    private static final int ONE = -2;
    private static final int SIGN = -1;

    // The accumulator, and the registers for two operands, a temporary and a sum. Every other one keeps a number or a
    // place.
    private static final int X = 0;
    private static final int A = 1;
    private static final int B = 2;
    private static final int T = 3;
    private static final int SUM = 4;

    private final Assembler prologue;
    private final Assembler body;
    private final Assembler epilogue;
    private final int operands;
    private final long[] run;

    /** Whether nothing after this run reads a slot. */
    private final boolean last;

    private final Map<Integer, Integer> numbers = new HashMap<>();
    private final Map<Integer, Integer> places = new HashMap<>();
    private boolean touchesSlots;
    private int at;

    private LoopCompiler(boolean wide, boolean doubles, int operands, long[] run, boolean last) {
        this.prologue = new Assembler(wide, doubles);
        this.body = new Assembler(wide, doubles);
        this.epilogue = new Assembler(wide, doubles);
        this.operands = operands;
        this.run = run;
        this.last = last;
    }

    /**
     * Returns a pass's code with the address of a loop before each run of light instructions, or the same code if there is no room.
     *
     * @param code the accumulator code
     * @param operands how many of its places are arrays, and not slots
     * @param wide whether vectors have 512 bits, and not 256
     * @param doubles whether they hold f64
     * @param mayFold whether a loop may add up the terms of a sum, in an order of its own
     * @param installer makes machine code executable, and returns its address or 0
     */
    public static long[] compile(
            long[] code,
            int operands,
            boolean wide,
            boolean doubles,
            boolean mayFold,
            ToLongFunction<byte[]> installer) {
        Assembler all = new Assembler(wide, doubles);
        List<Integer> addresses = new ArrayList<>();
        long[] compiled = new long[3 * code.length];
        int length = 0;
        for (int first = 0, end; first < code.length; first = end + 1) {
            for (end = first; AccumulatorCode.instruction(code[end]).isLight(); ) {
                end++;
            }
            if (end > first) {
                boolean last = end == code.length - 1;
                LoopCompiler loop =
                        new LoopCompiler(wide, doubles, operands, Arrays.copyOfRange(code, first, end), last);
                boolean folds = mayFold
                        && AccumulatorCode.instruction(code[end - 1]) == Instruction.STORE
                        && AccumulatorCode.place(code[end - 1], 1) == 1;
                loop.translate(folds);
                boolean alone = first == 0 && last && !loop.touchesSlots;
                compiled[length++] = AccumulatorCode.word(
                        Instruction.COMPILED,
                        0,
                        0,
                        (alone ? AccumulatorCode.ANY_LENGTH : 0) | (folds ? AccumulatorCode.FOLDS : 0),
                        end - first);
                addresses.add(length);
                compiled[length++] = all.routine(loop.prologue, loop.body, loop.epilogue);
            }
            System.arraycopy(code, first, compiled, length, end + 1 - first);
            length += end + 1 - first;
        }
        long base = addresses.isEmpty() ? 0 : installer.applyAsLong(all.toBytes());
        for (int address : addresses) {
            compiled[address] += base;
        }
        return base == 0 ? code : Arrays.copyOf(compiled, length);
    }

    private void translate(boolean folds) {
        for (; at < run.length - (folds ? 1 : 0); at++) {
            translate(run[at]);
        }
        if (folds) {
            prologue.apply(Assembler.XOR, SUM, SUM, SUM);
            body.apply(Assembler.ADD, SUM, SUM, X);
            epilogue.storeOnce(AccumulatorCode.place(run[at], 0), SUM);
        }
    }

    private void translate(long word) {
        Instruction instruction = AccumulatorCode.instruction(word);
        if (instruction == Instruction.STORE || instruction == Instruction.STORE_LAST) {
            store(AccumulatorCode.place(word, 0), instruction == Instruction.STORE_LAST);
            return;
        }
        int a = instruction.reads() > 0 ? fetch(AccumulatorCode.place(word, 0), A) : X;
        int b = instruction.reads() > 1 ? fetch(AccumulatorCode.place(word, 1), B) : X;
        switch (instruction) {
            case LOAD -> body.move(X, a);
            case LOAD_PRODUCT -> body.apply(Assembler.MULTIPLY, X, a, b);
            case ADD -> body.apply(Assembler.ADD, X, X, a);
            case SUBTRACT -> body.apply(Assembler.SUBTRACT, X, X, a);
            case SUBTRACT_FROM -> body.apply(Assembler.SUBTRACT, X, a, X);
            case MULTIPLY -> body.apply(Assembler.MULTIPLY, X, X, a);
            case DIVIDE -> body.apply(Assembler.DIVIDE, X, X, a);
            case DIVIDE_INTO -> body.apply(Assembler.DIVIDE, X, a, X);
            case MINIMUM -> bothWays(Assembler.MIN, Assembler.OR, a);
            case MAXIMUM -> maximum(a);
            case RELU -> maximum(number(ZERO, A));
            case LESS -> condition(Assembler.LESS, X, a);
            case GREATER -> condition(Assembler.LESS, a, X);
            case LESS_OR_EQUAL -> condition(Assembler.LESS_OR_EQUAL, X, a);
            case GREATER_OR_EQUAL -> condition(Assembler.LESS_OR_EQUAL, a, X);
            case EQUAL -> condition(Assembler.EQUAL, X, a);
            case NOT_EQUAL -> condition(Assembler.NOT_EQUAL, X, a);
            case NEGATE -> body.apply(Assembler.XOR, X, X, number(SIGN, A));
            case ABS -> body.apply(Assembler.AND_NOT, X, number(SIGN, A), X);
            case SQRT -> body.apply(Assembler.SQRT, X, 0, X);
            case WHERE -> {
                if (!isMask()) {
                    body.compare(Assembler.NOT_EQUAL, X, X, number(ZERO, T));
                }
                body.apply(Assembler.AND, T, X, a);
                body.apply(Assembler.AND_NOT, X, X, b);
                body.apply(Assembler.OR, X, X, T);
            }
            case PLUS_PRODUCT, MINUS_PRODUCT, PRODUCT_MINUS -> {
                boolean leads = instruction == Instruction.PRODUCT_MINUS;
                body.apply(Assembler.MULTIPLY, T, a, b);
                body.apply(
                        instruction == Instruction.PLUS_PRODUCT ? Assembler.ADD : Assembler.SUBTRACT,
                        X,
                        leads ? T : X,
                        leads ? X : T);
            }
            default -> throw new IllegalArgumentException(instruction + " is not light");
        }
    }

    /** For a tie or a NaN, an instruction gives its second operand. Joining the bits of both orders settles the sign of a zero. */
    private void bothWays(int extreme, int join, int a) {
        body.apply(extreme, T, X, a);
        body.apply(extreme, X, a, X);
        body.apply(join, X, X, T);
    }

    /** An and, unlike an or, can lose a NaN. */
    private void maximum(int a) {
        body.compare(Assembler.UNORDERED, B, X, a);
        bothWays(Assembler.MAX, Assembler.AND, a);
        body.apply(Assembler.OR, X, X, B);
    }

    /** A condition that only chooses stays a mask. */
    private void condition(int predicate, int x, int y) {
        body.compare(predicate, X, x, y);
        if (at + 1 == run.length || AccumulatorCode.instruction(run[at + 1]) != Instruction.WHERE) {
            body.apply(Assembler.AND, X, X, number(ONE, T));
        }
    }

    private boolean isMask() {
        return AccumulatorCode.instruction(run[at - 1]).isComparison();
    }

    /** Returns the register that holds an operand, which is {@code spare} if it has none of its own. */
    private int fetch(int place, int spare) {
        if (place < 0) {
            return number(~place, spare);
        }
        Integer held = places.get(place);
        if (held != null) {
            return held;
        }
        int register = keep(place, spare);
        touchesSlots |= place >= operands;
        body.load(register, place);
        return register;
    }

    private int number(int index, int spare) {
        if (!numbers.containsKey(index) && next() < body.registers()) {
            prologue.broadcast(next(), index);
            numbers.put(index, next());
        } else if (!numbers.containsKey(index)) {
            body.broadcast(spare, index);
        }
        return numbers.getOrDefault(index, spare);
    }

    private void store(int place, boolean mayStream) {
        int register = keep(place, X);
        if (register != X) {
            body.move(register, X);
        }
        if (place < operands || register == X || !last) {
            touchesSlots |= place >= operands;
            body.store(place, X, mayStream);
        }
    }

    /** Gives a place a register of its own, if a later instruction reads it and one is left. */
    private int keep(int place, int otherwise) {
        for (int later = at + 1;
                later < run.length && !places.containsKey(place) && next() < body.registers();
                later++) {
            int reads = AccumulatorCode.instruction(run[later]).reads();
            if ((reads > 0 && AccumulatorCode.place(run[later], 0) == place)
                    || (reads > 1 && AccumulatorCode.place(run[later], 1) == place)) {
                places.put(place, next());
            }
        }
        return places.getOrDefault(place, otherwise);
    }

    private int next() {
        return SUM + 1 + numbers.size() + places.size();
    }
}
