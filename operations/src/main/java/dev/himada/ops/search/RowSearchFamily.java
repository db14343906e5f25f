package dev.himada.ops.search;

import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.EdgeShapes;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import java.util.List;

/** The argmax or argmin of each row of a matrix. */
public final class RowSearchFamily extends BuiltInFamily<RowSearch<Object>> {

    private final Search.Op op;

    public RowSearchFamily(Search.Op op, Element element) {
        super(op.label() + "-rows", element, Sizing.ROWS);
        this.op = op;
    }

    @Override
    public double flops(Shape shape) {
        return shape.work();
    }

    @Override
    public double bytes(Shape shape) {
        return shape.work() * element().bytes() + (double) shape.m() * Integer.BYTES;
    }

    @Override
    public Trial<RowSearch<Object>> trial(Shape shape, Scratch scratch) {
        return new RowSearchTrial(op, element(), shape, scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.rows(depth);
    }

    @Override
    protected boolean runsOn(VariantFactory factory) {
        return factory.has(op);
    }

    @Override
    protected List<Variant<RowSearch<Object>>> variants(VariantFactory factory) {
        return factory.variants((storage, pool) -> new RowSearchDriver(
                factory.loadOptional(
                        op == Search.Op.ARGMAX ? RowSearch.Op.ARGMAX_ROWS : RowSearch.Op.ARGMIN_ROWS, storage),
                new SearchDriver(op, element(), factory.load(op, storage), Workers.NONE),
                pool));
    }

    @Override
    protected void call(RowSearch<Object> kernel, KnownAnswer known) {
        for (int n : KnownAnswer.LENGTHS) {
            int[] found = new int[2];
            kernel.find(known.base(known.input(2 * n)), 0, n, 2, n, found);
            known.add(found[0]);
            known.add(found[1]);
        }
    }
}
