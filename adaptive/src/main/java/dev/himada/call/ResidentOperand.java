package dev.himada.call;

import dev.himada.api.Resident;
import dev.himada.ops.device.Residence;
import dev.himada.ops.formula.FormulaCall;
import dev.himada.ops.formula.FormulaFamily;

/** A resident buffer, as a formula sees it. */
public interface ResidentOperand extends Resident {
    Residence.Buffer buffer();

    /** Runs a call on this buffer's device, with every array's base a resident operand. */
    void run(FormulaFamily family, FormulaCall call);
}
