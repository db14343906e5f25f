package dev.himada.spi.family;

import dev.himada.api.Activation;
import dev.himada.spi.Element;
import dev.himada.spi.Memory;
import dev.himada.spi.Shape;
import dev.himada.spi.Sizing;
import dev.himada.spi.Variant;
import dev.himada.spi.check.Depth;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.check.Trial;
import dev.himada.spi.driver.Assembly;
import dev.himada.spi.kernel.Matmul;
import dev.himada.spi.leaf.Panels;
import java.util.List;

/** The matrix product, with transposes, strides, scaling, a bias and an activation. */
final class MatmulFamily extends LayeredFamily<Matmul<Object>> {
    private final Activation usual;
    private final boolean packed;

    /**
     * Describes one use of the product.
     *
     * @param usual the activation that is timed, with a bias unless it is none
     * @param packed whether b is always {@link Panels}
     */
    MatmulFamily(String operation, Activation usual, boolean packed, Element element) {
        super(operation, element, Sizing.PRODUCT);
        this.usual = usual;
        this.packed = packed;
    }

    @Override
    public double flops(Shape shape) {
        return 2 * shape.work();
    }

    @Override
    public double bytes(Shape shape) {
        double m = (double) shape.m();
        double k = (double) shape.k();
        double n = (double) shape.n();
        return (m * k + k * n + m * n) * element().bytes();
    }

    @Override
    public Trial<Matmul<Object>> trial(Shape shape, Scratch scratch) {
        return new MatmulTrial(element(), usual, packed, shape, scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return usual == Activation.NONE && !packed ? EdgeShapes.products(depth) : EdgeShapes.fewProducts(depth);
    }

    @Override
    List<Variant<Matmul<Object>>> assemble(Assembly assembly) {
        return packed ? assembly.packedMatmul() : assembly.matmul();
    }

    @Override
    void call(Matmul<Object> kernel, KnownAnswer known) {
        // The sides make whole and partial tiles on every instruction set.
        int m = 7;
        int k = 5;
        int n = 67;
        int width = Panels.width(element());
        Object a = known.base(known.input(m * k));
        // Any values are a packed matrix, so long as they fill whole panels.
        Object b = packed
                ? known.offHeap(known.input(k * Math.ceilDiv(n, width) * width), element())
                : known.base(known.input(k * n));
        Object bias = known.base(known.input(n));
        Memory c = known.input(m * n);
        long bRow = packed ? width : n;
        long bCol = packed ? k * bRow : 1;
        kernel.multiply(m, k, n, a, 0, k, 1, b, 0, bRow, bCol, known.base(c), 0, n, 1, 0, bias, 0, usual);
        known.add(c);
    }
}
