package dev.himada.spi.family;

import dev.himada.spi.Element;
import dev.himada.spi.Shape;
import dev.himada.spi.Sizing;
import dev.himada.spi.Variant;
import dev.himada.spi.check.Depth;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.check.Trial;
import dev.himada.spi.driver.Assembly;
import dev.himada.spi.kernel.Search;
import java.util.List;

/** Argmax and argmin. */
final class SearchFamily extends LayeredFamily<Search<Object>> {
    private final Search.Op op;

    SearchFamily(String operation, Search.Op op, Element element) {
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
    List<Variant<Search<Object>>> assemble(Assembly assembly) {
        return assembly.search(op);
    }

    @Override
    void call(Search<Object> kernel, KnownAnswer known) {
        for (int n : KnownAnswer.LENGTHS) {
            known.add((double) kernel.find(known.base(known.input(n)), 0, n, 0));
        }
    }
}
