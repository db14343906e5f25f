package dev.himada.spi.family;

import dev.himada.api.Activation;
import dev.himada.spi.Element;
import dev.himada.spi.Shape;
import dev.himada.spi.check.Answer;
import dev.himada.spi.check.Expected;
import dev.himada.spi.check.InputPattern;
import dev.himada.spi.check.Operand;
import dev.himada.spi.check.OutputAnswer;
import dev.himada.spi.check.PreciseSum;
import dev.himada.spi.check.ReferenceTrial;
import dev.himada.spi.check.Role;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.kernel.Matmul;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call of a {@link Matmul}, and its reference. */
final class MatmulTrial extends ReferenceTrial<Matmul<Object>> {
    private static final double[] ALPHAS = {1, 1, 1, -1, 2, 0.5, 0.3};
    private static final double[] BETAS = {0, 0, 0, 1, 1, -0.5, 0.7};

    /** The products that the reference of a timing trial can afford. */
    private static final double SAMPLED_PRODUCTS = 250_000;

    private final Element element;
    private final Scratch scratch;
    private final int m;
    private final int k;
    private final int n;
    private final double alpha;
    private final double beta;
    private final Activation activation;
    private final Operand a;
    /** The transpose of b, so that patterns run along the depth in both factors. */
    private final Operand bT;

    private final Operand c;
    private final @Nullable Operand bias;

    MatmulTrial(Element element, Shape shape, Scratch scratch) {
        this.element = element;
        this.scratch = scratch;
        this.m = Math.toIntExact(shape.m());
        this.k = Math.toIntExact(shape.k());
        this.n = Math.toIntExact(shape.n());
        // The last factor of each list rounds, which would spoil the patterns that have exact answers.
        int spared = scratch.pattern() == InputPattern.RANDOM ? 0 : 1;
        this.alpha = element.round(ALPHAS[scratch.choose(ALPHAS.length - spared)]);
        this.beta = element.round(BETAS[scratch.choose(BETAS.length - spared)]);
        this.activation = scratch.choose(4) == 1 ? Activation.RELU : Activation.NONE;
        this.a = scratch.input("a", Role.FIRST, element, m, k, scratch.choose(3) == 1);
        this.bT = scratch.input("b", Role.SECOND, element, n, k, scratch.choose(3) != 1);
        this.c = beta == 0
                ? scratch.output("c", element, m, n)
                : scratch.input("c", Role.ADDEND, element, m, n).writable();
        this.bias = scratch.choose(3) == 1 ? scratch.input("bias", Role.ADDEND, element, 1, n) : null;
    }

    @Override
    public void run(Matmul<Object> kernel) {
        kernel.multiply(
                m,
                k,
                n,
                a.base(),
                a.offset(),
                a.rowStride(),
                a.colStride(),
                bT.base(),
                bT.offset(),
                bT.colStride(),
                bT.rowStride(),
                c.base(),
                c.offset(),
                c.rowStride(),
                alpha,
                beta,
                bias == null ? null : bias.base(),
                bias == null ? 0 : bias.offset(),
                activation);
    }

    @Override
    protected List<Operand> operands() {
        return bias == null ? List.of(a, bT, c) : List.of(a, bT, c, bias);
    }

    @Override
    protected Answer answer() {
        int side = (int) Math.clamp(Math.sqrt(SAMPLED_PRODUCTS / k), 2, 64);
        return new OutputAnswer(scratch, c, side, side, i -> j -> expected(i, j));
    }

    private Expected expected(long i, long j) {
        PreciseSum sum = new PreciseSum(element);
        for (long p = 0, depth = a.distinctCols(); p < depth; p++) {
            sum.add(a.initial(i, p), bT.initial(j, p), a.repeats(p));
        }
        sum.scale(alpha);
        if (beta != 0) {
            sum.add(beta, c.initial(i, j), 1);
        }
        if (bias != null) {
            sum.add(bias.initial(0, j), 1, 1);
        }
        Expected product = sum.within(k + 2.0);
        return switch (activation) {
            case NONE -> product;
            case RELU -> product.rectified();
        };
    }

    @Override
    protected String parameters() {
        return ", with alpha " + alpha + ", beta " + beta + (bias == null ? "" : ", bias") + ", activation "
                + activation
                + ", strides of a " + a.rowStride() + " and " + a.colStride()
                + ", of b " + bT.colStride() + " and " + bT.rowStride();
    }
}
