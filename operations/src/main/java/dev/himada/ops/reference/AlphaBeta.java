package dev.himada.ops.reference;

import dev.himada.internal.check.InputPattern;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.PreciseSum;
import dev.himada.internal.check.Role;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.memory.Element;

/** The factors of {@code alpha·product + beta·old}. */
public record AlphaBeta(double alpha, double beta) {
    private static final double[] ALPHAS = {1, 1, 1, -1, 2, 0.5, 0.3};
    private static final double[] BETAS = {0, 0, 0, 1, 1, -0.5, 0.7};

    public static AlphaBeta choose(Element element, Scratch scratch) {
        // The last factor of each list rounds, which would spoil the patterns that have exact answers.
        int spared = scratch.pattern() == InputPattern.RANDOM ? 0 : 1;
        double alpha = element.round(ALPHAS[scratch.choose(ALPHAS.length - spared)]);
        return new AlphaBeta(alpha, element.round(BETAS[scratch.choose(BETAS.length - spared)]));
    }

    /** Returns an output, which is full of NaN unless a kernel is to read it. */
    public Operand output(String name, Element element, long rows, long cols, Scratch scratch) {
        return beta == 0
                ? scratch.output(name, element, rows, cols)
                : scratch.input(name, Role.ADDEND, element, rows, cols).writable();
    }

    /** Applies the factors to {@code product}, and returns it. */
    public PreciseSum apply(PreciseSum product, double old) {
        product.scale(alpha);
        if (beta != 0) {
            product.add(beta, old, 1);
        }
        return product;
    }

    @Override
    public String toString() {
        return "alpha " + alpha + ", beta " + beta;
    }
}
