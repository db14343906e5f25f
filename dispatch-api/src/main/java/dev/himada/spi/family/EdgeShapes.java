package dev.himada.spi.family;

import dev.himada.spi.Shape;
import dev.himada.spi.check.Depth;
import dev.himada.spi.leaf.Leaves;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The shapes at which kernels go wrong: every tail, and both sides of each tile and block size. */
final class EdgeShapes {
    private static final int PIECE = Leaves.PIECE;
    private static final int LONGEST_SWEPT = 130;

    private EdgeShapes() {}

    static List<Shape> vectors(Depth depth, int shortest) {
        List<Shape> shapes = new ArrayList<>();
        if (depth == Depth.QUICK) {
            // 255 leaves a remainder at every width and unroll factor.
            for (int n : new int[] {shortest, 3, 16, 37, 255, 4096 + 45, PIECE + 3}) {
                shapes.add(Shape.vector(n));
            }
            return shapes;
        }
        for (int n = shortest; n <= LONGEST_SWEPT; n++) {
            shapes.add(Shape.vector(n));
        }
        for (int n : around(256, 512, 1024, 2048, 4096, PIECE, 2 * PIECE)) {
            shapes.add(Shape.vector(n));
        }
        return shapes;
    }

    static List<Shape> rows(Depth depth) {
        List<Shape> shapes = vectors(depth, 0);
        shapes.addAll(List.of(Shape.rows(0, 5), Shape.rows(3, 0), Shape.rows(19, 3), Shape.rows(5, 21)));
        if (depth == Depth.FULL) {
            for (int cols = 1; cols <= 34; cols++) {
                shapes.add(Shape.rows(2 + cols * 7 % 18, cols));
            }
            // The driver cuts these into several calls of a leaf.
            shapes.addAll(List.of(Shape.rows(PIECE / 16 + 1, 3), Shape.rows(33, 1025), Shape.rows(2, PIECE + 1)));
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
        for (int side = 1; side <= LONGEST_SWEPT; side++) {
            shapes.add(new Shape(1 + side * 5 % 17, 1 + side % 4, side));
            shapes.add(new Shape(1 + side % 3, side, 1 + side % 7));
            shapes.add(new Shape(side, 1 + side % 3, 1 + side * 3 % 19));
        }
        for (int k : around(256, 512)) {
            shapes.add(new Shape(2, k, 9));
        }
        for (int n : around(256, 512, 1024)) {
            shapes.add(new Shape(3, 2, n));
        }
        // A block of b holds a fixed number of bytes, so its columns depend on the depth and the element type.
        for (int n : around(128, 256)) {
            shapes.add(new Shape(1, 257, n));
        }
        shapes.addAll(List.of(
                new Shape(2, 128, 513),
                new Shape(2, 64, 1025),
                new Shape(16, 16, 64),
                new Shape(33, 9, 129),
                new Shape(17, 257, 65),
                new Shape(1100, 2, 17)));
        return shapes;
    }

    private static int[] around(int... sizes) {
        return Arrays.stream(sizes)
                .flatMap(size -> IntStream.of(size - 1, size, size + 1))
                .toArray();
    }
}
