package dev.himada.ops.formula;

import dev.himada.api.Storage;
import dev.himada.internal.check.InputPattern;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.Role;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.memory.Element;
import dev.himada.ops.language.Extent;
import dev.himada.ops.language.Program;
import dev.himada.ops.language.Variable;

/**
 * A user's program on scratch vectors, for a race. Its results have no error bound of their own, since a formula may cancel or branch,
 * so a kernel is checked on a {@link FormulaTrial}.
 */
final class TimedFormula implements Trial<FormulaKernel> {
    /** More than two strips, and a tail. */
    private static final int CHECKED = 2353;

    private final FormulaCall call;
    private final Storage storage;

    TimedFormula(Program program, Element element, long n, Scratch scratch) {
        this.call = FormulaCall.onVectors(program, element, n);
        this.storage = scratch.storage();
        for (Variable variable : program.script.variables) {
            call.arguments[variable.index].number = 0.5;
            if (program.extentOf(variable) > Extent.NUMBER) {
                Operand operand = scratch.input(variable.name, Role.FIRST, element, 1, n);
                // Roots and logarithms then have results.
                operand.replaceAll(Math::abs);
                call.bind(variable.name, operand.base(), operand.offset());
            }
        }
    }

    @Override
    public void run(FormulaKernel kernel) {
        kernel.run(call);
    }

    @Override
    public long check(FormulaKernel kernel) throws MismatchException {
        try (Scratch scratch = Scratch.forChecks(storage)) {
            scratch.begin(InputPattern.RANDOM, call.cols);
            return new FormulaTrial(call.element, Math.min(call.cols, CHECKED), scratch).check(kernel);
        }
    }
}
