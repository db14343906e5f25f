package dev.himada.ops.formula;

import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.language.Pass;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The state of one part of a pass. It feeds the part to an {@link Interpreter} run by run, and stages the operands that need it. */
public final class Frame {
    public final Element element;
    public final Pass pass;
    public final Placement placement;

    /** The elements in a strip. */
    public final int strip;

    /** For each operand, the offset of the run in its base. */
    public final long[] offsets;

    public final double[] numbers;

    /** The reductions of the piece so far. */
    public final double[] totals;

    /** What an interpreter keeps from one run to the next. */
    public @Nullable Object kept;

    /** The reductions of the part. */
    final Total[] results;

    private final FormulaCall call;
    private @Nullable Strips borrowed;
    private @Nullable Memory stage;
    private @Nullable Object slots;
    private long slotsOffset;

    Frame(FormulaCall call, Pass pass, Placement placement) {
        this.call = call;
        this.element = call.element;
        this.pass = pass;
        this.placement = placement;
        this.strip = Interpreter.STRIP_BYTES / element.bytes();
        this.offsets = new long[pass.operands.length];
        this.numbers = new double[pass.numbers.length];
        this.totals = new double[pass.reductions.length];
        this.results = Total.of(call, pass);
    }

    /** Returns the elements of the whole pass. */
    public long items() {
        return placement.rows * placement.cols;
    }

    /** Does a range of the elements, which are numbered row by row. */
    void run(Interpreter interpreter, long first, long end, long pieceSize) {
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = element.round(call.values[pass.numbers[i]]);
        }
        if (placement.anyStaged || !interpreter.takesSegments()) {
            prepareStage(interpreter.takesSegments() ? 0 : pass.slots + StepInterpreterF32.TEMPORARIES);
        }
        for (Total result : results) {
            result.clear();
        }
        for (long piece = first; piece < end; piece += pieceSize) {
            for (int r = 0; r < totals.length; r++) {
                totals[r] = results[r].identity;
            }
            for (long at = piece, last = Math.min(end, piece + pieceSize); at < last; ) {
                at += runOnce(interpreter, at, last - at);
            }
            for (int r = 0; r < totals.length; r++) {
                results[r].add(totals[r]);
            }
        }
        if (borrowed != null) {
            borrowed.give();
            borrowed = null;
        }
    }

    private Strips strips() {
        if (borrowed == null) {
            borrowed = Strips.take(element);
        }
        return borrowed;
    }

    /** An operand has two strips of the stage. The slots of Java's interpreter follow. */
    private void prepareStage(int slotCount) {
        int staging = placement.anyStaged ? 2 * offsets.length : 0;
        stage = strips().onHeap(staging + slotCount);
        slots = stage.array;
        slotsOffset = (long) staging * strip;
        for (int i = 0; i < offsets.length; i++) {
            if (isTiled(i)) {
                copy(i, 0, (int) Math.min(items(), strip + placement.cols));
            }
        }
    }

    /** Returns whether an operand is one short row, which is staged once, repeated for the length of a strip and one more row. */
    private boolean isTiled(int operand) {
        return operand < pass.inputs
                && placement.baseOf[operand] == Placement.STAGE
                && placement.rowStride(operand) == 0
                && placement.cols <= strip;
    }

    /** Returns how many elements it did. */
    private int runOnce(Interpreter interpreter, long at, long most) {
        long row = at < placement.cols ? 0 : at / placement.cols;
        long col = at - row * placement.cols;
        int n = (int) Math.min(
                placement.anyStaged ? Math.min(strip, most) : most, placement.flat ? most : placement.cols - col);
        for (int i = 0; i < offsets.length; i++) {
            if (placement.baseOf[i] != Placement.STAGE) {
                offsets[i] = placement.argument(i).offset + (row == 0 ? 0 : row * placement.rowStride(i)) + col;
            } else if (isTiled(i)) {
                offsets[i] = 2L * i * strip + col;
            } else {
                offsets[i] = 2L * i * strip;
                if (i < pass.inputs) {
                    copy(i, at, n);
                }
            }
        }
        interpreter.run(this, n);
        for (int i = pass.inputs; placement.anyStaged && i < offsets.length; i++) {
            if (placement.baseOf[i] == Placement.STAGE) {
                copy(i, at, n);
            }
        }
        return n;
    }

    /** Copies an input to the stage, or an output from it. */
    private void copy(int operand, long first, int n) {
        FormulaCall.Argument argument = placement.argument(operand);
        long rowStride = placement.rowStride(operand);
        long colStride = placement.colStride(operand);
        long cols = placement.isFlat(operand) ? items() : placement.cols;
        int at = 2 * operand * strip;
        Object array = Objects.requireNonNull(stage).array;
        if (array instanceof float[] floats) {
            StagingF32.copy(argument, rowStride, colStride, cols, first, n, floats, at, operand < pass.inputs);
        } else if (array instanceof double[] doubles) {
            StagingF64.copy(argument, rowStride, colStride, cols, first, n, doubles, at, operand < pass.inputs);
        }
    }

    /** Returns the base that has the index 0. If nothing is staged, another stands in for it. */
    public Object firstBase() {
        if (!placement.anyStaged) {
            return placement.bases[Placement.STAGE + 1];
        }
        Memory memory = Objects.requireNonNull(stage);
        return placement.onArrays ? Objects.requireNonNull(memory.array) : memory;
    }

    /** Puts the slots in native memory that starts on a cache line, and returns that. */
    public Memory nativeSlots(int count) {
        Memory memory = strips().offHeap(count);
        slots = memory;
        slotsOffset = 0;
        return memory;
    }

    /** Returns the array or the {@code Memory} of a place that is not a number. */
    Object base(int place) {
        if (place >= offsets.length) {
            return Objects.requireNonNull(slots);
        }
        return placement.baseOf[place] == Placement.STAGE ? firstBase() : placement.bases[placement.baseOf[place]];
    }

    /** Returns the offset there of the strip that starts at an element of the run. */
    long offset(int place, long first) {
        return place < offsets.length ? offsets[place] + first : slotsOffset + (long) (place - offsets.length) * strip;
    }
}
