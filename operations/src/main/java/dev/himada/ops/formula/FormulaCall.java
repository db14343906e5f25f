package dev.himada.ops.formula;

import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.language.Extent;
import dev.himada.ops.language.Node;
import dev.himada.ops.language.Pass;
import dev.himada.ops.language.Program;
import dev.himada.ops.language.Script;

/** A program and its operands, which have been checked. It is filled in again for each run, and one thread runs it at a time. */
@SuppressWarnings("NullAway") // The program and the arrays are set before a run.
public final class FormulaCall {
    /** What a variable is bound to: a number, or elements in an array or a {@code Memory}. A stride is 0 along a side that is broadcast. */
    public static final class Argument {
        public double number;
        public Object base;
        public long offset;
        public long rowStride;
        public long colStride;

        /** Arguments that are the very same elements have the same identity. */
        public int identity;
    }

    /** By variable. */
    public final Argument[] arguments;

    /** By node, for those that are numbers. */
    public final double[] values;

    public Program program;
    public Element element;

    /** Whoever changes the shape, or anything of an argument but its number, must change this. */
    public int version;

    public long rows;
    public long cols;

    /** Whether only this thread may touch some argument. */
    public boolean confined;

    /** The nodes that are numbers and the passes, by stage. */
    int[][] numbers;

    Traversal[][] traversals;

    public FormulaCall(Script script) {
        this.arguments = new Argument[script.variables.size()];
        this.values = new double[script.nodes.size()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = new Argument();
            arguments[i].identity = i;
        }
    }

    /** Sets the program and its type, and so the values of the constants. */
    public void use(Program newProgram, Element newElement) {
        program = newProgram;
        element = newElement;
        for (int node = 0; node < values.length; node++) {
            values[node] = element.round(program.script.nodes.get(node).value());
        }
        numbers = new int[program.stages.size()][];
        traversals = new Traversal[numbers.length][];
        for (int i = 0; i < numbers.length; i++) {
            Program.Stage stage = program.stages.get(i);
            numbers[i] = stage.numbers();
            traversals[i] = new Traversal[stage.passes().length];
            for (int pass = 0; pass < traversals[i].length; pass++) {
                traversals[i][pass] = new Traversal(this, stage.passes()[pass]);
            }
        }
    }

    /** Works out the numbers that are known at the start of a stage. */
    public void computeNumbers(int stage) {
        for (int node : numbers[stage]) {
            values[node] = number(program.script.nodes.get(node));
        }
    }

    private double number(Node node) {
        int[] given = node.arguments();
        if (given.length == 0) {
            return element.round(arguments[node.name()].number);
        }
        double x = values[given[0]];
        double y = values[given[Math.min(1, given.length - 1)]];
        return Elements.apply(node.op(), element, x, y, values[given[given.length - 1]]);
    }

    public long rowsOf(Pass pass) {
        return (pass.extent & Extent.ALL_ROWS) != 0 ? rows : 1;
    }

    public long colsOf(Pass pass) {
        return (pass.extent & Extent.ALL_COLUMNS) != 0 ? cols : 1;
    }

    /** Returns a call for a check or a race, whose arrays will all be vectors of one length. */
    static FormulaCall onVectors(Program program, Element element, long n) {
        FormulaCall call = new FormulaCall(program.script);
        call.use(program, element);
        call.rows = 1;
        call.cols = n;
        return call;
    }

    Argument bind(String name, Object base, long offset) {
        Argument argument = arguments[program.script.variable(name).index];
        argument.base = base;
        argument.offset = offset;
        argument.rowStride = cols;
        argument.colStride = 1;
        confined |= base instanceof Memory memory && memory.confined;
        return argument;
    }

    double number(String name) {
        return values[program.script.variable(name).value()];
    }
}
