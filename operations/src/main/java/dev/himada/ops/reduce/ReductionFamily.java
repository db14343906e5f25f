package dev.himada.ops.reduce;

import dev.himada.api.Storage;
import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.Traits;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.EdgeShapes;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.reference.ReferenceSums;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Dot, squared distance, sum, min and max. */
public final class ReductionFamily extends BuiltInFamily<Reduction<Object>> {
    private final Reduction.Op op;

    public ReductionFamily(String operation, Reduction.Op op, Element element) {
        super(operation, element, Sizing.VECTOR);
        this.op = op;
    }

    private int inputs() {
        return switch (op) {
            case DOT, SQUARED_DISTANCE -> 2;
            case SUM, MIN, MAX -> 1;
        };
    }

    private int shortest() {
        return op == Reduction.Op.MIN || op == Reduction.Op.MAX ? 1 : 0;
    }

    @Override
    public double flops(Shape shape) {
        return shape.work()
                * switch (op) {
                    case DOT -> 2;
                    case SQUARED_DISTANCE -> 3;
                    case SUM, MIN, MAX -> 1;
                };
    }

    @Override
    public double bytes(Shape shape) {
        return shape.work() * inputs() * element().bytes();
    }

    @Override
    public Trial<Reduction<Object>> trial(Shape shape, Scratch scratch) {
        if (op == Reduction.Op.MIN) {
            scratch.seekLeast();
        }
        return new ReductionTrial(element(), inputs(), Math.max(shape.n(), shortest()), scratch, this::expected);
    }

    private Expected expected(Operand a, Operand b) {
        return switch (op) {
            case DOT -> ReferenceSums.dot(element(), a, 0, b, 0).within(ReferenceSums.EPSILONS);
            case SQUARED_DISTANCE ->
                ReferenceSums.squaredDistance(element(), a, 0, b, 0).within(ReferenceSums.EPSILONS);
            case SUM -> ReferenceSums.sum(element(), a, 0, x -> x).within(ReferenceSums.EPSILONS);
            case MIN -> fold(a, Math::min);
            case MAX -> fold(a, Math::max);
        };
    }

    private static Expected fold(Operand a, DoubleBinaryOperator step) {
        double value = a.initial(0, 0);
        for (long i = 1; i < a.distinctCols(); i++) {
            value = step.applyAsDouble(value, a.initial(0, i));
        }
        return Expected.exactly(value);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.vectors(depth, shortest());
    }

    @Override
    public Enum<?> operation() {
        return op;
    }

    @Override
    protected boolean runsOn(VariantFactory factory) {
        return factory.has(op);
    }

    @Override
    protected List<Variant<Reduction<Object>>> variants(VariantFactory factory) {
        List<Variant<Reduction<Object>>> variants =
                factory.variants((storage, pool) -> kernel(factory, op, storage, pool));
        Traits traits = factory.set().traits();
        if (op == Reduction.Op.DOT && traits.code() == Traits.Code.JAVA && !traits.exact()) {
            variants.add(new Variant<>(
                    factory.set().name() + "-inline",
                    traits.asInlined(),
                    shape -> shape.n() <= ShortDotF32.LONGEST,
                    Variant.ALWAYS,
                    storage -> shortDot(factory, storage)));
        }
        variants.addAll(factory.streamingVariants(this, VariantFactory.STREAMED_READS));
        return variants;
    }

    private @Nullable Reduction<Object> shortDot(VariantFactory factory, Storage storage) {
        if (storage != Storage.HEAP) {
            return null;
        }
        Reduction<Object> longer = kernel(factory, op, storage, Workers.NONE);
        return switch (element()) {
            case F32 -> new ShortDotF32(longer);
            case F64 -> new ShortDotF64(longer);
            case I8 -> null;
        };
    }

    /** Returns a reduction of any length, which other families use as a step too. */
    public static Reduction<Object> kernel(VariantFactory factory, Reduction.Op op, Storage storage, Workers pool) {
        return ofAnyLength(factory, op, factory.load(op, storage), pool);
    }

    /** Returns the sum of the squares of a vector of any length, which must be passed twice. */
    public static Reduction<Object> squares(VariantFactory factory, Storage storage, Workers pool) {
        return ofAnyLength(
                factory, Reduction.Op.DOT, factory.loadOr(Reduction.Fused.SQUARES, Reduction.Op.DOT, storage), pool);
    }

    private static Reduction<Object> ofAnyLength(
            VariantFactory factory, Reduction.Op op, Reduction<Object> microkernel, Workers pool) {
        return new ReductionDriver(
                op, factory.element(), microkernel, factory.set().traits().exact(), pool);
    }

    @Override
    protected void call(Reduction<Object> kernel, KnownAnswer known) {
        knownFolds(kernel, inputs(), known);
    }

    @Override
    public Reduction<Object> withFallback(Reduction<Object> gpu, Function<DeviceFailure, Reduction<Object>> cpu) {
        return (a, aOffset, b, bOffset, n) -> {
            try {
                return gpu.reduce(a, aOffset, b, bOffset, n);
            } catch (DeviceFailure e) {
                return cpu.apply(e).reduce(a, aOffset, b, bOffset, n);
            }
        };
    }

    /** Makes the known-answer calls of a fold over one or two vectors. */
    static void knownFolds(Reduction<Object> kernel, int inputs, KnownAnswer known) {
        for (int n : KnownAnswer.LENGTHS) {
            Object a = known.base(known.input(n));
            known.add(kernel.reduce(a, 0, inputs == 1 ? a : known.base(known.input(n)), 0, n));
        }
    }
}
