package dev.himada.ops.routine;

import dev.himada.internal.Shape;
import dev.himada.internal.check.Answer;
import dev.himada.internal.check.Hashes;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.OutputAnswer;
import dev.himada.internal.check.ReferenceTrial;
import dev.himada.internal.check.Role;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.analytics.Block;
import dev.himada.ops.analytics.Routine;
import dev.himada.ops.reference.HardInputs;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** A call of a {@link Routine}. */
final class RoutineTrial extends ReferenceTrial<Routine> {
    private static final int SAMPLED_ROWS = 4;
    private static final int SAMPLED_COLS = 16;

    private final RoutineOp op;
    private final Element element;
    private final Scratch scratch;
    private final Operand in;
    private final Operand other;
    private final Operand out;
    private final int[] indices;
    private final Block[] blocks;
    private double result;

    RoutineTrial(RoutineOp op, Element element, Shape shape, Scratch scratch) {
        this.op = op;
        this.element = element;
        this.scratch = scratch;
        Shape input = op.input(shape);
        this.in = scratch.input("in", Role.FIRST, element, input.m(), input.n());
        this.other = op.secondLength(shape) < 0
                ? in
                : scratch.input("other", Role.SECOND, element, 1, op.secondLength(shape));
        int count = new int[] {RoutineOp.USUAL_COUNT, 1, 3, 40}[scratch.choose(4)];
        Shape output = op.output(shape, count);
        this.out = switch (op.form) {
            case FOLD, SELECTION -> in;
            case SCATTER ->
                scratch.input("out", Role.ADDEND, element, count, shape.n()).writable();
            case SEQUENCE, BROADCAST -> scratch.outputOrInPlace("out", element, in);
            default -> scratch.output("out", element, output.m(), output.n());
        };
        int listed = op == RoutineOp.GATHER ? (int) Math.max(1, shape.m()) : count;
        this.indices = op == RoutineOp.SCATTER_ADD || op == RoutineOp.GATHER
                ? new SplittableRandom(count).ints(shape.m(), 0, listed).toArray()
                : new int[count];
        this.blocks = new Block[] {
            Block.of(in),
            Block.of(other),
            op == RoutineOp.LARGEST ? Block.dense(Memory.onHeap(element, count), 1, count) : Block.of(out)
        };
        if (op == RoutineOp.NORM_ROWS) {
            HardInputs.forSquares(in, element, scratch);
        } else if (op == RoutineOp.VARIANCE || op == RoutineOp.VARIANCE_COLUMNS) {
            // With a mean of thousands of deviations, E[x²] − mean² cancels to noise.
            HardInputs.moveLarge(in, scratch, 1000, 0.3);
        }
    }

    @Override
    public void run(Routine kernel) {
        result = kernel.run(blocks[0], blocks[1], indices, blocks[2]);
    }

    @Override
    protected List<Operand> operands() {
        return List.of(in, other, out);
    }

    @Override
    protected void clear() {
        if (op == RoutineOp.LARGEST) {
            Arrays.fill(indices, -1);
        }
    }

    @Override
    protected Answer answer() {
        RoutineReference reference = new RoutineReference(op, element, in, other, indices, out);
        return switch (op.form) {
            case FOLD -> Answer.of(reference.statistic(in.cols(), i -> in.initial(0, i)), () -> result);
            case SELECTION -> selection(reference.largest());
            default -> new OutputAnswer(scratch, out, SAMPLED_ROWS, SAMPLED_COLS, reference::row);
        };
    }

    private Answer selection(int[] expected) {
        return () -> {
            long hash = 0;
            for (int rank = 0; rank < expected.length; rank++) {
                double value = element.get(blocks[2].memory(), rank);
                if (result != expected.length
                        || indices[rank] != expected[rank]
                        || Double.compare(value, in.initial(0, expected[rank])) != 0) {
                    throw new MismatchException("rank " + rank + " of " + result + ": expected index " + expected[rank]
                            + " but got " + indices[rank] + " with " + value);
                }
                hash = Hashes.add(hash, indices[rank]);
            }
            return hash;
        };
    }
}
