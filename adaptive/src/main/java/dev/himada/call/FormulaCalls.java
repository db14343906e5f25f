package dev.himada.call;

import dev.himada.api.Storage;
import dev.himada.internal.Sizing;
import dev.himada.internal.memory.Element;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.FamiliesF64;
import dev.himada.ops.formula.FormulaCall;
import dev.himada.ops.formula.FormulaFamilies;
import dev.himada.ops.formula.FormulaFamily;
import dev.himada.ops.language.Program;
import org.jspecify.annotations.Nullable;

/** Dispatches the runs of formulas. */
public record FormulaCalls(DispatchTable table, FormulaFamilies families) {
    /** The cost of an element, in exponentials, that each array adds. */
    private static final double STREAM_COST = 0.5;

    FormulaFamily family(@Nullable String name, Element element, Program program) {
        FormulaFamily own = families.of(name, element, program);
        return own != null ? own : element == Element.F32 ? FamiliesF32.FORMULA : FamiliesF64.FORMULA;
    }

    /** A family may serve programs of unlike cost, so a call counts as the length at which the family's own would take as long. */
    public static void run(DispatchTable table, FormulaFamily family, Storage storage, FormulaCall call) {
        long n = call.rows * call.cols;
        if (call.program.structure != family.sample().structure) {
            n = (long) (n * cost(call.program) / cost(family.sample()));
        }
        var metered = table.select(family, storage, Sizing.vectorBucket(n), 1, 1, n);
        long start = metered.begin();
        metered.kernel.run(call);
        metered.end(start, 1, 1, n);
    }

    private static double cost(Program program) {
        return program.cost + STREAM_COST * (program.streams + 1);
    }
}
