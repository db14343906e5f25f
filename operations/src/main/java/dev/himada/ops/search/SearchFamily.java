package dev.himada.ops.search;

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
import dev.himada.ops.base.KernelOperation;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Argmax, argmin, and the search for a byte. */
public final class SearchFamily extends BuiltInFamily<Search<Object>> {
    /** Null in the search for a byte. */
    private final Search.@Nullable Op op;

    private final KernelOperation<Search<Object>> microkernel;

    /** Makes the search for a byte. */
    public SearchFamily() {
        super("memchr", "u8", Element.I8, Sizing.VECTOR);
        this.op = null;
        this.microkernel = Search.ByValue.INDEX_OF;
    }

    public SearchFamily(String operation, Search.Op op, Element element) {
        super(operation, element, Sizing.VECTOR);
        this.op = op;
        this.microkernel = op;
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
        return op == null
                ? SearchTrial.ofByte(shape.n(), scratch)
                : SearchTrial.ofExtreme(op, element(), Math.max(shape.n(), 1), scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return op == null ? EdgeShapes.bytes(depth) : EdgeShapes.vectors(depth, 1);
    }

    @Override
    public @Nullable Enum<?> operation() {
        return op;
    }

    @Override
    protected boolean runsOn(VariantFactory factory) {
        return factory.has(microkernel);
    }

    @Override
    protected List<Variant<Search<Object>>> variants(VariantFactory factory) {
        List<Variant<Search<Object>>> variants = factory.variants(
                (storage, pool) -> new SearchDriver(op, element(), factory.load(microkernel, storage), pool));
        if (op != null) {
            variants.addAll(factory.streamingVariants(this, VariantFactory.STREAMED_READS));
        }
        return variants;
    }

    @Override
    protected void call(Search<Object> kernel, KnownAnswer known) {
        for (int n : KnownAnswer.LENGTHS) {
            Memory values = op == null ? known.place(oneNearTheEnd(n), element()) : known.input(n);
            known.add((double) kernel.find(known.base(values), 0, n, 1));
        }
    }

    private static Memory oneNearTheEnd(int n) {
        byte[] values = new byte[n];
        values[n - 2] = 1;
        return Memory.of(values);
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
