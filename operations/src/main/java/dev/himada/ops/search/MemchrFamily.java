package dev.himada.ops.search;

import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.EdgeShapes;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import java.util.List;

/** The search for a byte. */
public final class MemchrFamily extends BuiltInFamily<Search<Object>> {

    public MemchrFamily() {
        super("memchr", "u8", Element.I8, Sizing.VECTOR);
    }

    @Override
    public double flops(Shape shape) {
        return shape.work();
    }

    @Override
    public double bytes(Shape shape) {
        return shape.work();
    }

    @Override
    public Trial<Search<Object>> trial(Shape shape, Scratch scratch) {
        return new MemchrTrial(shape.n(), scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.bytes(depth);
    }

    @Override
    protected boolean runsOn(VariantFactory factory) {
        return factory.has(Search.ByValue.INDEX_OF);
    }

    @Override
    protected List<Variant<Search<Object>>> variants(VariantFactory factory) {
        return factory.variants((storage, pool) ->
                new SearchDriver(null, element(), factory.load(Search.ByValue.INDEX_OF, storage), pool));
    }

    @Override
    protected void call(Search<Object> kernel, KnownAnswer known) {
        for (int n : KnownAnswer.LENGTHS) {
            byte[] values = new byte[n];
            values[n - 2] = 1;
            known.add((double) kernel.find(known.base(known.place(Memory.of(values), element())), 0, n, 1));
        }
    }
}
