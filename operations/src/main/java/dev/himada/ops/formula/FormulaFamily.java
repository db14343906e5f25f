package dev.himada.ops.formula;

import dev.himada.api.Storage;
import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.EdgeShapes;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.language.Extent;
import dev.himada.ops.language.Program;
import dev.himada.ops.language.Script;
import dev.himada.ops.language.Variable;
import dev.himada.ops.map.MapOperation;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The formulas that are tuned together. Every such family has the same kernels, which run any program, so all are checked on the same
 * formulas. What is its own is the program on which it is raced. See {@link FormulaFamilies}.
 */
public final class FormulaFamily extends BuiltInFamily<FormulaKernel> {
    /** The name of the built-in family before its type. A hyphen and a name follow it in the others. */
    public static final String OPERATION = "formula";

    /** A costly formula is worth sharing from about this length. */
    private static final int SHARED = 2048;

    /** Below this length the operands may stay in the caches, and from eight times that they are expected not to. */
    private static final int STREAMED = 1 << 18;

    private volatile @Nullable Program sample;

    public FormulaFamily(Element element) {
        super(OPERATION, element, Sizing.VECTOR);
    }

    FormulaFamily(String name, Element element, Program sample) {
        super(OPERATION + "-" + name, element, Sizing.VECTOR);
        this.sample = sample;
    }

    /** Returns the program on which it is raced. */
    public Program sample() {
        Program program = sample;
        return program == null ? Typical.PROGRAM : program;
    }

    void raceOn(Program program) {
        sample = program;
    }

    @Override
    public String builtInName() {
        return OPERATION + "." + element().label();
    }

    @Override
    public double flops(Shape shape) {
        return shape.work() * sample().cost;
    }

    @Override
    public double additions(Shape shape) {
        return 10 * flops(shape);
    }

    @Override
    public double bytes(Shape shape) {
        return shape.work() * sample().streams * element().bytes();
    }

    @Override
    public Trial<FormulaKernel> trial(Shape shape, Scratch scratch) {
        return scratch.timing()
                ? new TimedFormula(sample(), element(), shape.n(), scratch)
                : new FormulaTrial(element(), shape.n(), scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.formulas(depth);
    }

    @Override
    public Enum<?> operation() {
        return Interpreter.Op.FORMULA;
    }

    /** A GPU writes no output until all of a call has succeeded. */
    @Override
    public FormulaKernel withFallback(FormulaKernel gpu, Function<DeviceFailure, FormulaKernel> cpu) {
        return call -> {
            try {
                gpu.run(call);
            } catch (DeviceFailure e) {
                cpu.apply(e).run(call);
            }
        };
    }

    @Override
    protected boolean runsOn(VariantFactory factory) {
        return factory.has(MapOperation.ADD);
    }

    @Override
    protected List<Variant<FormulaKernel>> variants(VariantFactory factory) {
        boolean exact = factory.set().traits().exact();
        List<Variant<FormulaKernel>> variants = factory.variants(
                "",
                Variant.ALWAYS,
                Variant.NEVER,
                SHARED,
                (storage, pool) -> new FormulaDriver(interpreter(factory, storage), pool, exact, false));
        if (factory.widest() && factory.set().streaming() != null && writesArrays()) {
            variants.addAll(factory.variants(
                    "-stream",
                    shape -> shape.work() >= STREAMED,
                    shape -> shape.work() >= 8 * STREAMED,
                    SHARED,
                    (storage, pool) -> new FormulaDriver(interpreter(factory, storage), pool, exact, true)));
        }
        return variants;
    }

    private boolean writesArrays() {
        for (Variable variable : sample().script.variables) {
            if (variable.isAssigned() && sample().extentOf(variable) > Extent.NUMBER) {
                return true;
            }
        }
        return false;
    }

    private Interpreter interpreter(VariantFactory factory, Storage storage) {
        if (factory.has(Interpreter.Op.FORMULA)) {
            return factory.load(Interpreter.Op.FORMULA, storage);
        }
        return element() == Element.F32 ? new StepInterpreterF32(factory) : new StepInterpreterF64(factory);
    }

    @Override
    protected void call(FormulaKernel kernel, KnownAnswer known) {
        for (int n : KnownAnswer.LENGTHS) {
            FormulaCall call = FormulaCall.onVectors(Typical.PROGRAM, element(), n);
            Memory y = known.input(n);
            call.bind("a", known.base(known.input(n)), 0);
            call.bind("b", known.base(known.input(n)), 0);
            call.bind("y", known.base(y), 0);
            kernel.run(call);
            known.add(y);
            known.add(call.number("s"));
        }
    }

    /** The formula of the built-in family, which has a step of each kind. */
    private static final class Typical {
        static final Program PROGRAM = Script.parse("y = where(a < b, a * b + 1, exp(a) - 2 * b); s = sum(y)")
                .compile(new int[] {Extent.WHOLE, Extent.WHOLE, Extent.WHOLE, Extent.UNBOUND});
    }
}
