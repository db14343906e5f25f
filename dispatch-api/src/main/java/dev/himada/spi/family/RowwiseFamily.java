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
import dev.himada.spi.kernel.Rowwise;
import java.util.List;

/** Softmax and the normalisations, of one vector or of each row of a matrix. */
final class RowwiseFamily extends LayeredFamily<Rowwise<Object>> {
    private final Rowwise.Op op;

    RowwiseFamily(String operation, Rowwise.Op op, Element element) {
        super(operation, element, Sizing.ROWS);
        this.op = op;
    }

    /** An exponential counts as one operation. */
    @Override
    public double flops(Shape shape) {
        return shape.work()
                * switch (op) {
                    case SOFTMAX -> 5;
                    case NORMALIZE -> 3;
                    case LAYER_NORM -> 7;
                    case RMS_NORM -> 4;
                };
    }

    @Override
    public double bytes(Shape shape) {
        return shape.work() * 2 * element().bytes();
    }

    @Override
    public Trial<Rowwise<Object>> trial(Shape shape, Scratch scratch) {
        return new RowwiseTrial(op, element(), shape, scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.rows(depth);
    }

    @Override
    List<Variant<Rowwise<Object>>> assemble(Assembly assembly) {
        return assembly.rowwise(op);
    }

    @Override
    void call(Rowwise<Object> kernel, KnownAnswer known) {
        for (int n : KnownAnswer.LENGTHS) {
            // Short rows are worked on several at a time.
            int rows = n < 16 ? 17 : 1;
            Object in = known.base(known.input(rows * n));
            Memory out = known.input(rows * n);
            kernel.apply(in, 0, n, known.base(out), 0, n, rows, n, null, 0, null, 0, 0x1p-10);
            known.add(out);
        }
    }
}
