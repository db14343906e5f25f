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
    private static final double[][] BOUNDS = {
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

    /** Values of p for the operations that multiply by it, where a kernel may be tempted by a short cut. */
    private static final double[] FACTORS = {-0.7, 0.3, 3, 1, -1, 0.0, -0.0, Double.POSITIVE_INFINITY};

    private static final int SAMPLES = 4096;

    private final Elementwise.Op op;
    private final Element element;
    private final Scratch scratch;
    private final Operand a;
    private final Operand b;
    private final Operand out;
    private final double p;
    private final double q;

    ElementwiseTrial(Elementwise.Op op, Element element, int inputs, long n, Scratch scratch) {
        this.op = op;
        this.element = element;
        this.scratch = scratch;
        this.a = scratch.input(inputs == 1 ? "in" : "a", Role.FIRST, element, 1, n);
        this.b = inputs == 1 ? a : scratch.input("b", Role.SECOND, element, 1, n);
        this.out = scratch.outputOrInPlace("out", element, scratch.choose(2) == 0 ? a : b);
        boolean usual = scratch.pattern() == InputPattern.RANDOM;
        double[] bounds = BOUNDS[usual ? 0 : scratch.choose(BOUNDS.length)];
        double factor = FACTORS[usual ? 0 : scratch.choose(FACTORS.length)];
        this.p = element.round(op == Elementwise.Op.CLAMP ? bounds[0] : factor);
        this.q = element.round(bounds[1]);
        boolean single = element == Element.F32;
        switch (op) {
            // From where the result is still normal to where it has overflowed or vanished.
            case EXP, SIGMOID -> Ranges.moveLarge(a, scratch, single ? 95 : 727, single ? 11 : 24);
            case TANH -> Ranges.moveLarge(a, scratch, 10, 10);
            case SQRT -> a.replaceAll(x -> usual ? Math.abs(x) : x);
            default -> {}
        }
    }

    @Override
    public void run(Elementwise<Object> kernel) {
        kernel.map(a.base(), a.offset(), b.base(), b.offset(), out.base(), out.offset(), a.cols(), p, q);
    }

    @Override
    protected List<Operand> operands() {
        return List.of(a, b, out);
    }

    @Override
    protected Answer answer() {
        return new OutputAnswer(scratch, out, 2, SAMPLES, row -> i -> expected(a.initial(row, i), b.initial(row, i)));
    }

    private Expected expected(double x, double y) {
        return switch (op) {
            case CLAMP -> rounded(Math.clamp(x, p, q));
            case ADD -> rounded(x + y);
            case SUBTRACT -> rounded(x - y);
            case MULTIPLY -> rounded(x * y);
            case DIVIDE -> rounded(x / y);
            case AXPY -> rounded(element.round(p * x) + y);
            case SCALE -> rounded(x * p);
            case RELU -> rounded(Math.max(x, 0));
            case ABS -> rounded(Math.abs(x));
            case NEGATE -> rounded(-x);
            case SQRT -> rounded(Math.sqrt(x));
            case EXP -> Functions.expected(element, x, Functions.exp(x));
            case SIGMOID -> Functions.expected(element, x, Functions.sigmoid(x));
            case TANH -> Functions.expected(element, x, Functions.tanh(x));
            case SHIFT, EXP_SHIFTED -> throw new IllegalStateException(op + " is checked as a step of a row's kernel");
        };
    }

    /** A double has over twice the bits of a float, so one operation rounded twice gives Java's f32 result. */
    private Expected rounded(double value) {
        return Expected.exactly(element.round(value));
    }

    @Override
    protected String parameters() {
        return ", with p " + p + ", q " + q;
    }
}
