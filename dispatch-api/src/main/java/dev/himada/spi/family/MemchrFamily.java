package dev.himada.spi.family;

import dev.himada.spi.Element;
import dev.himada.spi.Memory;
import dev.himada.spi.Shape;
import dev.himada.spi.Sizing;
import dev.himada.spi.Variant;
import dev.himada.spi.check.Depth;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.check.Trial;
import dev.himada.spi.driver.Assembly;
import dev.himada.spi.kernel.Search;
import java.util.List;

/** The search for a byte. */
final class MemchrFamily extends LayeredFamily<Search<Object>> {

    MemchrFamily() {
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
    List<Variant<Search<Object>>> assemble(Assembly assembly) {
        return assembly.indexOf();
    }

    @Override
    void call(Search<Object> kernel, KnownAnswer known) {
        for (int n : KnownAnswer.LENGTHS) {
            byte[] values = new byte[n];
            values[n - 2] = 1;
            known.add((double) kernel.find(known.base(known.place(Memory.of(values), element())), 0, n, 1));
        }
    }
}
