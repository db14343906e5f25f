package dev.himada.spi.family;

import dev.himada.spi.Element;
import dev.himada.spi.Shape;
import dev.himada.spi.Sizing;
import dev.himada.spi.Variant;
import dev.himada.spi.check.Depth;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.check.Trial;
import dev.himada.spi.driver.Assembly;
import dev.himada.spi.kernel.ByteDot;
import java.util.List;

/** The exact dot product of signed bytes. */
final class ByteDotFamily extends LayeredFamily<ByteDot<Object>> {

    ByteDotFamily() {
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
    List<Variant<ByteDot<Object>>> assemble(Assembly assembly) {
        return assembly.byteDot();
    }

    @Override
    void call(ByteDot<Object> kernel, KnownAnswer known) {
        for (int n : KnownAnswer.LENGTHS) {
            known.add((double) kernel.dot(known.base(known.input(n)), 0, known.base(known.input(n)), 0, n));
        }
    }
}
