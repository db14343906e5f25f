package dev.himada.ops.search;

import dev.himada.internal.Shape;
import dev.himada.internal.check.Answer;
import dev.himada.internal.check.Hashes;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.ReferenceTrial;
import dev.himada.internal.check.Role;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.memory.Element;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** A call of a {@link RowSearch}, and its reference. */
final class RowSearchTrial extends ReferenceTrial<RowSearch<Object>> {
    private static final int SAMPLED_ROWS = 32;
    private static final int PADDING = 16;
    private static final int UNWRITTEN = -7;

    private final Search.Op op;
    private final Scratch scratch;
    private final int rows;
    private final int cols;
    private final Operand in;
    private final int[] out;

    RowSearchTrial(Search.Op op, Element element, Shape shape, Scratch scratch) {
        if (op == Search.Op.ARGMIN) {
            scratch.seekLeast();
        }
        this.op = op;
        this.scratch = scratch;
        this.rows = Math.toIntExact(shape.m());
        this.cols = Math.clamp(shape.n(), 1, Integer.MAX_VALUE);
        this.in = scratch.input("in", Role.ONLY, element, rows, cols);
        this.out = new int[rows + PADDING];
    }

    @Override
    public void run(RowSearch<Object> kernel) {
        kernel.find(in.base(), in.offset(), in.rowStride(), rows, cols, out);
    }

    @Override
    protected List<Operand> operands() {
        return List.of(in);
    }

    @Override
    protected void clear() {
        Arrays.fill(out, UNWRITTEN);
    }

    @Override
    protected Answer answer() {
        long[] checked = LongStream.concat(
                        Arrays.stream(scratch.sample(rows, SAMPLED_ROWS)), LongStream.range(rows, out.length))
                .toArray();
        long[] expected = Arrays.stream(checked)
                .map(row -> row < rows ? SearchTrial.position(op, in, row) : UNWRITTEN)
                .toArray();
        return () -> {
            long hash = 0;
            for (int i = 0; i < checked.length; i++) {
                int actual = out[(int) checked[i]];
                if (actual != expected[i]) {
                    throw new MismatchException(
                            "out[" + checked[i] + "]: expected " + expected[i] + " but got " + actual);
                }
                hash = Hashes.add(hash, actual);
            }
            return hash;
        };
    }
}
