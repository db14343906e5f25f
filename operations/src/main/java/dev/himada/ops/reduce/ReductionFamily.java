package dev.himada.ops.reduce;

import dev.himada.api.Storage;
import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.Traits;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.EdgeShapes;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The families that fold one or two vectors into a number. */
public final class ReductionFamily extends BuiltInFamily<Reduction<Object>> {
    /** What a family computes: the microkernel that it needs, its vectors, and its flops for each element. */
    public enum Kind {
        DOT(Reduction.Op.DOT, 2, 2),
        SQUARED_DISTANCE(Reduction.Op.SQUARED_DISTANCE, 2, 3),
        SUM(Reduction.Op.SUM, 1, 1),
        MIN(Reduction.Op.MIN, 1, 1),
        MAX(Reduction.Op.MAX, 1, 1),
        COSINE(Reduction.Op.DOT, 2, 6),
        NORM(Reduction.Op.DOT, 1, 2);

        final Reduction.Op op;
        final int inputs;
        final int flops;

        Kind(Reduction.Op op, int inputs, int flops) {
            this.op = op;
            this.inputs = inputs;
            this.flops = flops;
        }
    }

    private final Kind kind;
    private final Reduction.Op op;

    public ReductionFamily(String operation, Kind kind, Element element) {
        super(operation, element, Sizing.VECTOR);
        this.kind = kind;
        this.op = kind.op;
    }

    private int shortest() {
        return kind == Kind.MIN || kind == Kind.MAX ? 1 : 0;
    }

    @Override
    public double flops(Shape shape) {
        return shape.work() * kind.flops;
    }

    @Override
    public double bytes(Shape shape) {
        return shape.work() * kind.inputs * element().bytes();
    }

    @Override
    public Trial<Reduction<Object>> trial(Shape shape, Scratch scratch) {
        return new ReductionTrial(kind, element(), Math.max(shape.n(), shortest()), scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.vectors(depth, shortest());
    }

    @Override
    public @Nullable Enum<?> operation() {
        return kind == Kind.COSINE || kind == Kind.NORM ? null : op;
    }

    @Override
    protected boolean runsOn(VariantFactory factory) {
        return factory.has(op);
    }

    @Override
    protected List<Variant<Reduction<Object>>> variants(VariantFactory factory) {
        if (kind == Kind.COSINE) {
            return factory.variants((storage, pool) -> new ComposedCosine<>(
                    element(),
                    kernel(factory, op, storage, pool),
                    factory.loadOptional(Reduction.Fused.COSINE, storage)));
        } else if (kind == Kind.NORM) {
            return factory.variants((storage, pool) -> new ComposedNorm<>(element(), squares(factory, storage, pool)));
        }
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
        for (int n : KnownAnswer.LENGTHS) {
            Object a = known.base(known.input(n));
            known.add(kernel.reduce(a, 0, kind.inputs == 1 ? a : known.base(known.input(n)), 0, n));
        }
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
}
