package dev.himada.spi.family;

import dev.himada.spi.Element;
import dev.himada.spi.Shape;
import dev.himada.spi.Sizing;
import dev.himada.spi.Variant;
import dev.himada.spi.check.Depth;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.check.Trial;
import dev.himada.spi.driver.Assembly;
import dev.himada.spi.kernel.RowSearch;
import java.util.List;

/** The argmax of each row of a matrix. */
final class RowSearchFamily extends LayeredFamily<RowSearch<Object>> {

    RowSearchFamily(Element element) {
        super("argmax-rows", element, Sizing.ROWS);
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
        return new RowSearchTrial(element(), shape, scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.rows(depth);
    }

    @Override
    List<Variant<RowSearch<Object>>> assemble(Assembly assembly) {
        return assembly.rowSearch();
    }

    @Override
    void call(RowSearch<Object> kernel, KnownAnswer known) {
        for (int n : KnownAnswer.LENGTHS) {
            int[] found = new int[2];
            kernel.find(known.base(known.input(2 * n)), 0, n, 2, n, found);
            known.add(found[0]);
            known.add(found[1]);
        }
    }
}
