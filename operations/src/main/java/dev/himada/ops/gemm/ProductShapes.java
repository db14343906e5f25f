package dev.himada.ops.gemm;

import dev.himada.internal.Shape;
import dev.himada.internal.check.Depth;
import dev.himada.ops.base.EdgeShapes;
import java.util.ArrayList;
import java.util.List;

/** The shapes at which matrix products go wrong: both sides of each tile and block size. */
final class ProductShapes {
    private ProductShapes() {}

    /** Returns the shapes for a product whose tiles {@link #products} has already swept. */
    static List<Shape> fewProducts(Depth depth) {
        List<Shape> shapes = products(Depth.QUICK);
        if (depth == Depth.FULL) {
            for (int n : EdgeShapes.around(32, 64, 128)) {
                shapes.add(new Shape(1 + n % 7, 1 + n % 4, n));
            }
            shapes.addAll(List.of(
                    new Shape(2, 513, 65), new Shape(1, 257, 257), new Shape(3, 2, 1025), new Shape(67, 33, 35)));
        }
        return shapes;
    }

    static List<Shape> products(Depth depth) {
        List<Shape> shapes = new ArrayList<>(List.of(
                new Shape(0, 2, 3),
                new Shape(3, 2, 0),
                new Shape(3, 0, 5),
                new Shape(1, 1, 1),
                new Shape(3, 7, 5),
                new Shape(17, 3, 67),
                new Shape(7, 259, 19)));
        if (depth == Depth.QUICK) {
            return shapes;
        }
        // Each side is swept while the others cycle through small values, since every triple would be too many.
        for (int side = 1; side <= EdgeShapes.LONGEST_SWEPT; side++) {
            shapes.add(new Shape(1 + side * 5 % 17, 1 + side % 4, side));
            shapes.add(new Shape(1 + side % 3, side, 1 + side % 7));
            shapes.add(new Shape(side, 1 + side % 3, 1 + side * 3 % 19));
        }
        for (int k : EdgeShapes.around(256, 512)) {
            shapes.add(new Shape(2, k, 9));
        }
        for (int n : EdgeShapes.around(256, 512, 1024)) {
            shapes.add(new Shape(3, 2, n));
        }
        // A block of b holds a fixed number of bytes, so its columns depend on the depth and the element type.
        for (int n : EdgeShapes.around(128, 256)) {
            shapes.add(new Shape(1, 257, n));
        }
        shapes.addAll(List.of(
                new Shape(2, 128, 513),
                new Shape(2, 64, 1025),
                new Shape(2, 260, 258),
                new Shape(16, 16, 64),
                new Shape(33, 9, 129),
                new Shape(17, 257, 65),
                new Shape(1100, 2, 17)));
        return shapes;
    }
}
