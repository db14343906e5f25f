package dev.himada.spi.family;

import dev.himada.spi.Element;
import dev.himada.spi.Shape;
import dev.himada.spi.Sizing;
import dev.himada.spi.Variant;
import dev.himada.spi.check.Depth;
import dev.himada.spi.check.Scratch;
import dev.himada.spi.check.Trial;
import dev.himada.spi.driver.Assembly;
import dev.himada.spi.kernel.Matmul;
import dev.himada.spi.leaf.Toolkit;
import java.util.List;

/** The matrix product, with transposes, strides, scaling, a bias and an activation. */
final class MatmulFamily extends LayeredFamily<Matmul<Object>> {
    MatmulFamily(String operation, Element element) {
        super(operation, element, Sizing.PRODUCT);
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
        return new MatmulTrial(element(), shape, scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.products(depth);
    }

    @Override
    public List<Variant<Matmul<Object>>> assemble(Toolkit toolkit) {
        return new Assembly(toolkit, element()).matmul();
    }
}
