package dev.himada.ops.map;

import dev.himada.internal.check.Answer;
import dev.himada.internal.check.InputPattern;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.OutputAnswer;
import dev.himada.internal.check.ReferenceTrial;
import dev.himada.internal.check.Role;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.memory.Element;
import java.util.List;

/** A call of an {@link Elementwise}, and its reference. */
final class ElementwiseTrial extends ReferenceTrial<Elementwise<Object>> {
    /** Pairs of p and q. The first is ordinary. The rest are bounds on which min and max instructions differ from Java's. */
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

    private final MapOperation op;
    private final Element element;
    private final Scratch scratch;
    private final Operand a;
    private final Operand b;
    private final Operand out;
    private final double p;
    private final double q;

    ElementwiseTrial(MapOperation op, Element element, long n, Scratch scratch) {
        int inputs = op.inputs();
        this.op = op;
        this.element = element;
        this.scratch = scratch;
        this.a = scratch.input(inputs == 1 ? "in" : "a", Role.FIRST, element, 1, n);
        this.b = inputs == 1 ? a : scratch.input("b", Role.SECOND, element, 1, n);
        this.out = scratch.outputOrInPlace("out", element, scratch.choose(2) == 0 ? a : b);
        boolean usual = scratch.pattern() == InputPattern.RANDOM;
        double[] bounds = BOUNDS[usual ? 0 : scratch.choose(BOUNDS.length)];
        double factor = FACTORS[usual ? 0 : scratch.choose(FACTORS.length)];
        this.p = element.round(op == MapOperation.CLAMP ? bounds[0] : factor);
        this.q = element.round(bounds[1]);
        op.harden(a, element, scratch);
        if (usual && !op.takesNegatives()) {
            a.replaceAll(Math::abs);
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
        return new OutputAnswer(
                scratch, out, 2, SAMPLES, row -> i -> op.expected(element, a.initial(row, i), b.initial(row, i), p, q));
    }

    @Override
    protected String parameters() {
        return ", with p " + p + ", q " + q;
    }
}
