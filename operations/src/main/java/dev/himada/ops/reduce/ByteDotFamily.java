package dev.himada.ops.reduce;

import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.memory.Element;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.EdgeShapes;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import java.util.List;

/** The exact dot product of signed bytes. */
public final class ByteDotFamily extends BuiltInFamily<ByteDot<Object>> {

    public ByteDotFamily() {
        super("dot", Element.I8, Sizing.VECTOR);
    }

    @Override
    public double flops(Shape shape) {
        return 2 * shape.work();
    }

    @Override
    public double bytes(Shape shape) {
        return 2 * shape.work();
    }

    @Override
    public Trial<ByteDot<Object>> trial(Shape shape, Scratch scratch) {
        return new ByteDotTrial(shape.n(), scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.bytes(depth);
    }

    @Override
    protected boolean runsOn(VariantFactory factory) {
        return factory.has(ByteDot.Op.DOT);
    }

    @Override
    protected List<Variant<ByteDot<Object>>> variants(VariantFactory factory) {
        return factory.variants((storage, pool) -> new ByteDotDriver(factory.load(ByteDot.Op.DOT, storage), pool));
    }

    @Override
    protected void call(ByteDot<Object> kernel, KnownAnswer known) {
        for (int n : KnownAnswer.LENGTHS) {
            known.add((double) kernel.dot(known.base(known.input(n)), 0, known.base(known.input(n)), 0, n));
        }
    }
}
