package dev.himada.ops.map;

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
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.EdgeShapes;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.reduce.Reduction;
import java.util.List;
import java.util.function.Function;

/** The operations that map each element, or each pair, to one. */
public final class ElementwiseFamily extends BuiltInFamily<Elementwise<Object>> {
    private final MapOperation op;

    ElementwiseFamily(MapOperation op, Element element) {
        super(op.label(), element, Sizing.VECTOR);
        this.op = op;
    }

    @Override
    public double flops(Shape shape) {
        return shape.work() * op.flops();
    }

    @Override
    public double additions(Shape shape) {
        return shape.work() * op.additions();
    }

    @Override
    public boolean vectorisedByJit() {
        return !op.approximate();
    }

    @Override
    public double bytes(Shape shape) {
        return shape.work() * (op.inputs() + 1) * element().bytes();
    }

    @Override
    public Trial<Elementwise<Object>> trial(Shape shape, Scratch scratch) {
        return new ElementwiseTrial(op, element(), shape.n(), scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.maps(depth);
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
    protected List<Variant<Elementwise<Object>>> variants(VariantFactory factory) {
        List<Variant<Elementwise<Object>>> variants =
                factory.variants((storage, pool) -> kernel(factory, op, storage, pool));
        // Streaming stores win only from eight times the length at which streaming reads do.
        variants.addAll(factory.streamingVariants(this, 8 * VariantFactory.STREAMED_READS));
        return variants;
    }

    /** Returns an operation on vectors of any length, which other families use as a step too. */
    public static Elementwise<Object> kernel(VariantFactory factory, MapOperation op, Storage storage, Workers pool) {
        Elementwise<Object> microkernel = factory.load(op, storage);
        if (op.takesAngles()) {
            Reduction<Object> peak = factory.loadOr(Reduction.Fused.PEAK, Reduction.Op.DOT, storage);
            microkernel = new LargeAngles(op, factory.element(), microkernel, peak);
        }
        return new MapDriver(microkernel, pool);
    }

    @Override
    protected void call(Elementwise<Object> kernel, KnownAnswer known) {
        for (int n : KnownAnswer.LENGTHS) {
            Object a = known.base(known.input(n));
            Memory out = known.input(n);
            kernel.map(a, 0, op.inputs() == 1 ? a : known.base(known.input(n)), 0, known.base(out), 0, n, -0.25, 0.5);
            known.add(out);
        }
    }

    @Override
    public Elementwise<Object> withFallback(Elementwise<Object> gpu, Function<DeviceFailure, Elementwise<Object>> cpu) {
        return (a, aOffset, b, bOffset, out, outOffset, n, p, q) -> {
            try {
                gpu.map(a, aOffset, b, bOffset, out, outOffset, n, p, q);
            } catch (DeviceFailure e) {
                long done = e.progress();
                cpu.apply(e).map(a, aOffset + done, b, bOffset + done, out, outOffset + done, n - done, p, q);
            }
        };
    }
}
