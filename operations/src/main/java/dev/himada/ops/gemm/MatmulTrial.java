package dev.himada.ops.gemm;

import dev.himada.api.Activation;
import dev.himada.internal.Shape;
import dev.himada.internal.check.Answer;
import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.OutputAnswer;
import dev.himada.internal.check.PreciseSum;
import dev.himada.internal.check.ReferenceTrial;
import dev.himada.internal.check.Role;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Panels;
import dev.himada.ops.reference.AlphaBeta;
import dev.himada.ops.reference.ReferenceFunctions;
import dev.himada.ops.reference.ReferenceSums;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call of a {@link Matmul}, and its reference. */
final class MatmulTrial extends ReferenceTrial<Matmul<Object>> {
    /** The products that the reference of a timing trial can afford. */
    private static final double SAMPLED_PRODUCTS = 250_000;

    private final Element element;
    private final Scratch scratch;
    private final int m;
    private final int k;
    private final int n;
    private final AlphaBeta factors;
    private final Activation activation;
    private final Operand a;
    /** The transpose of b, so that patterns run along the depth in both factors. */
    private final Operand bT;

    private final Gemm<Object> gemm;
    private final Operand c;
    private final @Nullable Operand bias;

    MatmulTrial(Element element, Activation usual, boolean packed, Shape shape, Scratch scratch) {
        this.element = element;
        this.scratch = scratch;
        this.m = Math.toIntExact(shape.m());
        this.k = Math.toIntExact(shape.k());
        this.n = Math.toIntExact(shape.n());
        this.factors = AlphaBeta.choose(element, scratch);
        // Half the calls of the plain product go without an activation, which can hide an exact answer.
        boolean varied = usual == Activation.NONE && scratch.choose(3) != 0;
        this.activation = varied ? Activation.values()[scratch.choose(Activation.values().length)] : usual;
        this.a = scratch.input("a", Role.FIRST, element, m, k, scratch.choose(3) == 1);
        // Mixed storage sets the first two operands apart, and a packed b is not one.
        Operand early = packed ? factors.output("c", element, m, n, scratch) : null;
        this.bT = scratch.input("b", Role.SECOND, element, n, k, scratch.choose(3) != 1);
        this.c = early == null ? factors.output("c", element, m, n, scratch) : early;
        boolean biased = (scratch.choose(3) == 1) == (usual == Activation.NONE);
        this.bias = biased ? scratch.input("bias", Role.ADDEND, element, 1, n) : null;
        this.gemm = Gemm.borrow(m, k, n)
                .a(a.base(), a.offset(), a.rowStride(), a.colStride())
                .c(c.base(), c.offset(), c.rowStride())
                .scaled(factors.alpha(), factors.beta())
                .finished(bias == null ? null : bias.base(), bias == null ? 0 : bias.offset(), activation);
        if (packed) {
            long width = Panels.width(element);
            gemm.panels(
                    Panels.pack(element, k, n, bT.base(), bT.offset(), bT.colStride(), bT.rowStride()),
                    0,
                    width,
                    k * width);
        } else {
            gemm.b(bT.base(), bT.offset(), bT.colStride(), bT.rowStride());
        }
    }

    @Override
    public void run(Matmul<Object> kernel) {
        kernel.multiply(gemm);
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
        PreciseSum sum = factors.apply(ReferenceSums.dot(element, a, i, bT, j), c.initial(i, j));
        if (bias != null) {
            sum.add(bias.initial(0, j), 1, 1);
        }
        return ReferenceFunctions.activated(element, activation, sum.within(k + 2.0));
    }

    @Override
    protected String parameters() {
        return ", with " + factors + (bias == null ? "" : ", bias") + ", activation "
                + activation
                + ", strides of a " + a.rowStride() + " and " + a.colStride()
                + ", of b " + gemm.bRow + " and " + gemm.bCol;
    }
}
