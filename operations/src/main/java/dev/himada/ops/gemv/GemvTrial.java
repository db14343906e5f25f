package dev.himada.ops.gemv;

import dev.himada.internal.Shape;
import dev.himada.internal.check.Answer;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.OutputAnswer;
import dev.himada.internal.check.ReferenceTrial;
import dev.himada.internal.check.Role;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.memory.Element;
import dev.himada.ops.reference.AlphaBeta;
import dev.himada.ops.reference.ReferenceSums;
import java.util.List;

/** A call of a {@link Gemv}, and its reference. */
final class GemvTrial extends ReferenceTrial<Gemv<Object>> {
    private static final int SAMPLED_ROWS = 32;

    private final Element element;
    private final Scratch scratch;
    private final int rows;
    private final int cols;
    private final AlphaBeta factors;
    private final Operand x;
    private final Operand a;
    private final Operand y;

    GemvTrial(Element element, Shape shape, Scratch scratch) {
        this.element = element;
        this.scratch = scratch;
        this.rows = Math.toIntExact(shape.m());
        this.cols = Math.toIntExact(shape.n());
        this.factors = AlphaBeta.choose(element, scratch);
        // In this order, mixed storage is timed as callers have it: vectors on the heap and the matrix off it.
        this.x = scratch.input("x", Role.SECOND, element, 1, cols);
        this.a = scratch.input("a", Role.FIRST, element, rows, cols);
        this.y = factors.output("y", element, 1, rows, scratch);
    }

    @Override
    public void run(Gemv<Object> kernel) {
        kernel.multiply(
                rows,
                cols,
                a.base(),
                a.offset(),
                a.rowStride(),
                x.base(),
                x.offset(),
                y.base(),
                y.offset(),
                factors.alpha(),
                factors.beta());
    }

    @Override
    protected List<Operand> operands() {
        return List.of(a, x, y);
    }

    @Override
    protected Answer answer() {
        return new OutputAnswer(
                scratch,
                y,
                2,
                SAMPLED_ROWS,
                row -> i -> factors.apply(ReferenceSums.dot(element, a, i, x, 0), y.initial(0, i))
                        .within(cols + 2.0));
    }

    @Override
    protected String parameters() {
        return ", with " + factors + ", stride " + a.rowStride();
    }
}
