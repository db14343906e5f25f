package dev.himada.call;

import dev.himada.api.MemoryView;
import dev.himada.api.Storage;
import dev.himada.internal.Overlap;
import dev.himada.internal.Views;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.formula.FormulaCall;
import dev.himada.ops.formula.FormulaFamily;
import dev.himada.ops.language.Extent;
import dev.himada.ops.language.Program;
import dev.himada.ops.language.Script;
import dev.himada.ops.language.Variable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Holds the operands of a formula, and checks them before each run. Nothing here allocates once it has run, unless a check fails. */
public final class FormulaBinding {
    private final FormulaCalls calls;
    private final @Nullable String name;
    private final Script script;
    private final FormulaOperand[] operands;
    private final int[] extents;
    private final FormulaCall call;

    /** The operands that are not numbers. */
    private final FormulaOperand[] arrays;

    private int arrayCount;

    /** Null whenever the types or the shapes of the operands may have changed. */
    private @Nullable FormulaFamily family;

    private @Nullable FormulaFamily lastFamily;
    private boolean updatesNumbers;

    /** Whether the call has the arrays as they are now. A row view can be moved at any time, so with one of those it never has. */
    private boolean placed;

    private Storage storage = Storage.HEAP;
    private boolean hasRun;

    public FormulaBinding(FormulaCalls calls, @Nullable String name, Script script) {
        this.calls = calls;
        this.name = name;
        this.script = script;
        this.operands = new FormulaOperand[script.variables.size()];
        this.arrays = new FormulaOperand[operands.length];
        this.extents = new int[operands.length];
        this.call = new FormulaCall(script);
        for (Variable variable : script.variables) {
            operands[variable.index] = new FormulaOperand(variable);
        }
    }

    public void set(String variable, double number) {
        int index = script.variable(variable).index;
        call.arguments[index].number = number;
        if (!operands[index].bound || operands[index].element != null) {
            bind(variable, null, null, null, 1);
        }
    }

    public void set(String variable, Element element, Object array, int length) {
        bind(variable, element, array, null, length);
    }

    public void set(String variable, Element element, MemoryView view) {
        bind(variable, element, null, view, Views.length(view));
    }

    public void set(String variable, ResidentOperand buffer) {
        operands[script.variable(variable).index].bind(buffer);
        family = null;
    }

    private void bind(
            String variable,
            @Nullable Element element,
            @Nullable Object array,
            @Nullable MemoryView view,
            long length) {
        operands[script.variable(variable).index].bind(element, array, view, length);
        family = null;
    }

    public void run() {
        hasRun = false;
        FormulaFamily chosen = family == null ? prepare() : family;
        if (!placed) {
            place();
        }
        for (int i = 0; storage != Storage.HEAP && i < arrayCount; i++) {
            checkAccess(arrays[i]);
        }
        ResidentOperand resident = arrayCount == 0 ? null : arrays[0].resident;
        if (resident == null) {
            FormulaCalls.run(calls.table(), chosen, storage, call);
        } else {
            resident.run(chosen, call);
        }
        for (int i = 0; updatesNumbers && i < operands.length; i++) {
            if (operands[i].variable.isAssigned() && extents[i] == Extent.NUMBER) {
                call.arguments[i].number = call.values[operands[i].variable.value()];
            }
        }
        hasRun = true;
    }

    /** Tells the kernels where the arrays are, and checks how they overlap. */
    private void place() {
        int traits = arrayCount == 0 ? Memory.ARRAY : 0;
        boolean movable = false;
        call.confined = false;
        call.version++;
        for (int i = 0; i < arrayCount; i++) {
            Memory memory = arrays[i].memory();
            traits |= memory == null ? Memory.ARRAY : memory.traits;
            call.confined |= memory != null && memory.confined;
            movable |= arrays[i].isMovable();
        }
        storage = Views.storage(traits);
        for (int i = 0; i < arrayCount; i++) {
            arrays[i].describe(call.arguments[arrays[i].variable.index], storage, call.rows, call.cols);
        }
        for (int i = 0; i < arrayCount; i++) {
            if (arrays[i].variable.isAssigned()) {
                checkOverlaps(arrays[i]);
            }
        }
        placed = !movable;
    }

    /** Works out the type, the shape, the program and its family. */
    private FormulaFamily prepare() {
        arrayCount = 0;
        placed = false;
        updatesNumbers = false;
        for (FormulaOperand operand : operands) {
            if (!operand.bound && operand.variable.isInput()) {
                throw script.error(
                        operand.variable, operand.variable.name + " is not bound, and is read before it is assigned");
            } else if (operand.element != null) {
                arrays[arrayCount++] = operand;
            }
            updatesNumbers |= operand.bound && operand.element == null && operand.variable.isAssigned();
            extents[operand.variable.index] = operand.bound ? Extent.NUMBER : Extent.UNBOUND;
        }
        Element element = element();
        measure();
        Program program = call.program != null && call.program.isFor(extents) ? call.program : script.compile(extents);
        if (lastFamily == null || !program.equals(call.program) || element != call.element) {
            lastFamily = calls.family(name, element, program);
            call.use(program, element);
        }
        family = lastFamily;
        return lastFamily;
    }

    private Element element() {
        Element element = arrayCount == 0 ? Element.F64 : Objects.requireNonNull(arrays[0].element);
        for (int i = 1; i < arrayCount; i++) {
            if (arrays[i].element != element) {
                throw script.error(
                        arrays[i].variable,
                        arrays[0].variable.name + " holds " + element.label() + " but " + arrays[i].variable.name
                                + " holds "
                                + Objects.requireNonNull(arrays[i].element).label()
                                + ": all arrays must have one type");
            } else if ((arrays[i].resident == null) != (arrays[0].resident == null)) {
                throw script.error(
                        arrays[i].variable,
                        "only one of " + arrays[0].variable.name + " and " + arrays[i].variable.name
                                + " is resident: all arrays must be, or none");
            }
        }
        return element;
    }

    /** Finds the shape that all operands are broadcast to. Matrices set it if there are any, and a vector is then one row of it. */
    private void measure() {
        FormulaOperand tall = null;
        FormulaOperand wide = null;
        for (int i = 0; i < arrayCount; i++) {
            if (arrays[i].isMatrix()) {
                tall = tall == null || tall.rows == 1 ? arrays[i] : tall;
                wide = wide == null || wide.cols == 1 ? arrays[i] : wide;
            }
        }
        for (int i = 0; tall == null && i < arrayCount; i++) {
            wide = wide == null || takesOneNumber(wide) || (arrays[i].variable.isInput() && !wide.variable.isInput())
                    ? arrays[i]
                    : wide;
        }
        call.rows = tall == null ? 1 : tall.rows;
        call.cols = wide == null ? 1 : wide.cols;
        for (int i = 0; i < arrayCount; i++) {
            FormulaOperand operand = arrays[i];
            boolean narrow = operand.isMatrix() ? operand.cols == 1 : takesOneNumber(operand);
            if (operand.cols != call.cols && !narrow) {
                throw script.error(operand.variable, operand + " but " + wide);
            } else if (operand.rows != call.rows && operand.rows != 1) {
                throw script.error(operand.variable, operand + " but " + tall);
            }
            extents[operand.variable.index] = Extent.ARRAY
                    | (operand.rows == call.rows ? Extent.ALL_ROWS : 0)
                    | (operand.cols == call.cols ? Extent.ALL_COLUMNS : 0);
        }
    }

    /** An output of one element can take a sum, whatever the length of the others. */
    private static boolean takesOneNumber(FormulaOperand operand) {
        return operand.cols == 1 && !operand.variable.isInput();
    }

    private void checkAccess(FormulaOperand operand) {
        Memory memory = operand.memory();
        if (memory == null || memory.array != null) {
            return;
        } else if (operand.variable.isAssigned() && memory.segment.isReadOnly()) {
            throw script.error(operand.variable, operand.variable.name + " is assigned, but is read-only");
        } else if (!memory.segment.scope().isAlive()) {
            throw new IllegalStateException("the arena of " + operand.variable.name + " is closed");
        } else if (memory.confined && !memory.segment.isAccessibleBy(Thread.currentThread())) {
            throw new WrongThreadException("the arena of " + operand.variable.name + " is confined to another thread");
        }
    }

    private void checkOverlaps(FormulaOperand output) {
        for (int i = 0; i < arrayCount; i++) {
            FormulaOperand other = arrays[i];
            Overlap overlap = other.equals(output) ? Overlap.NONE : output.overlap(other);
            if (overlap == Overlap.SAME && !other.variable.isAssigned()) {
                call.arguments[other.variable.index].identity = output.variable.index;
            } else if (overlap != Overlap.NONE) {
                throw script.error(
                        output.variable,
                        overlap == Overlap.SAME
                                ? "the outputs " + output.variable.name + " and " + other.variable.name
                                        + " are the same elements"
                                : output.variable.name + " partly overlaps " + other.variable.name
                                        + ": pass the same elements, or separate ones");
            }
        }
    }

    public double scalar(String variable) {
        Variable wanted = script.variable(variable);
        if (!wanted.isAssigned()) {
            throw script.error(wanted, variable + " is never assigned");
        } else if (!hasRun) {
            throw new IllegalStateException(
                    variable + " has no value, because the binding has not been run or its last run failed");
        } else if (call.program.extentOfValue(wanted) != Extent.NUMBER) {
            throw script.error(wanted, variable + " is an array, and not a number: bind it to get its elements");
        }
        return call.values[wanted.value()];
    }
}
