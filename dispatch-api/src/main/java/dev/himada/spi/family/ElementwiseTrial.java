package dev.himada.spi.family;

import dev.himada.spi.Element;
import dev.himada.spi.check.Answer;
import dev.himada.spi.check.Expected;
import dev.himada.spi.check.InputPattern;
import dev.himada.spi.check.Operand;
import dev.himada.spi.check.OutputAnswer;
import dev.himada.spi.check.ReferenceTrial;
import dev.himada.spi.check.Role;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.kernel.Elementwise;
import java.util.List;

/** A call of an {@link Elementwise}, and its reference. */
final class ElementwiseTrial extends ReferenceTrial<Elementwise<Object>> {
    /** Pairs of p and q. The first is the usual one; the rest are bounds that min and max instructions get wrong. */
    private static final double[][] PARAMETERS = {
        {-0.7, 0.6},
        {-0.0, 0.0},
        {0.0, 0.0},
        {-0.0, -0.0},
        {0.0, 1},
        {-0.0, 1},
        {-1, 0.0},
        {-1, -0.0},
        {0.3, 0.3},
        {Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY}
    };

    private static final int SAMPLES = 4096;

    private final Elementwise.Op op;
    private final Scratch scratch;
    private final Operand a;
    private final Operand out;
    private final double p;
    private final double q;

    ElementwiseTrial(Elementwise.Op op, Element element, long n, Scratch scratch) {
        this.op = op;
        this.scratch = scratch;
        this.a = scratch.input("in", Role.FIRST, element, 1, n);
        this.out = scratch.outputOrInPlace("out", element, a);
        double[] pair = PARAMETERS[scratch.pattern() == InputPattern.RANDOM ? 0 : scratch.choose(PARAMETERS.length)];
        this.p = element.round(pair[0]);
        this.q = element.round(pair[1]);
    }

    @Override
    public void run(Elementwise<Object> kernel) {
        kernel.map(a.base(), a.offset(), a.base(), a.offset(), out.base(), out.offset(), a.cols(), p, q);
    }

    @Override
    protected List<Operand> operands() {
        return List.of(a, out);
    }

    @Override
    protected Answer answer() {
        return new OutputAnswer(scratch, out, 2, SAMPLES, row -> i -> expected(a.initial(row, i)));
    }

    private Expected expected(double x) {
        return switch (op) {
            case CLAMP -> Expected.exactly(Math.clamp(x, p, q));
            case SCALE, EXP_SHIFTED -> throw new IllegalStateException(op + " is checked as a step of softmax");
        };
    }

    @Override
    protected String parameters() {
        return ", with p " + p + ", q " + q;
    }
}
