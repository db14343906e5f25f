package dev.himada.ops.search;

import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.Element;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.EdgeShapes;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import java.util.List;
import java.util.function.Function;

/** Argmax and argmin. */
public final class SearchFamily extends BuiltInFamily<Search<Object>> {
    private final Search.Op op;

    public SearchFamily(String operation, Search.Op op, Element element) {
        super(operation, element, Sizing.VECTOR);
        this.op = op;
    }

    @Override
    public double flops(Shape shape) {
        return shape.work();
    }

    @Override
    public double bytes(Shape shape) {
        return shape.work() * element().bytes();
    }

    @Override
    public Trial<Search<Object>> trial(Shape shape, Scratch scratch) {
        return new SearchTrial(op, element(), Math.max(shape.n(), 1), scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.vectors(depth, 1);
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
    protected List<Variant<Search<Object>>> variants(VariantFactory factory) {
        List<Variant<Search<Object>>> variants =
                factory.variants((storage, pool) -> new SearchDriver(op, element(), factory.load(op, storage), pool));
        variants.addAll(factory.streamingVariants(this, VariantFactory.STREAMED_READS));
        return variants;
    }

    @Override
    protected void call(Search<Object> kernel, KnownAnswer known) {
        for (int n : KnownAnswer.LENGTHS) {
            known.add((double) kernel.find(known.base(known.input(n)), 0, n, 0));
        }
    }

    @Override
    public Search<Object> withFallback(Search<Object> gpu, Function<DeviceFailure, Search<Object>> cpu) {
        return (a, offset, n, key) -> {
            try {
                return gpu.find(a, offset, n, key);
            } catch (DeviceFailure e) {
                return cpu.apply(e).find(a, offset, n, key);
            }
        };
    }
}
