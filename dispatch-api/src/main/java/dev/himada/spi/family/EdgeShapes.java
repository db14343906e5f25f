package dev.himada.spi.family;

import dev.himada.spi.Shape;
import dev.himada.spi.check.Depth;
import dev.himada.spi.leaf.Leaves;
import dev.himada.spi.leaf.ScoreBlock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The shapes at which kernels go wrong: every tail, and both sides of each tile and block size. */
final class EdgeShapes {
    private static final int PIECE = Leaves.PIECE;
    private static final int LONGEST_SWEPT = 130;

    /** Elementwise calls are shared among threads from this length. */
    private static final int SHARED = 8192;

    private EdgeShapes() {}

    /** Returns the lengths for a fold. Five pieces and a bit tell a pairwise join from any other. */
    static List<Shape> vectors(Depth depth, int shortest) {
        List<Shape> shapes = lengths(depth, shortest, 256, 1024, 4096, PIECE);
        if (depth == Depth.FULL) {
            shapes.addAll(List.of(Shape.vector(2 * PIECE), Shape.vector(5 * PIECE + 7)));
        }
        return shapes;
    }

    static List<Shape> maps(Depth depth) {
        List<Shape> shapes = lengths(depth, 0, 256, SHARED);
        if (depth == Depth.FULL) {
            shapes.add(Shape.vector(PIECE + 1));
        }
        return shapes;
    }

    /** Four of the widest vectors hold 256 bytes, and four pieces of products of −128 overflow an int. */
    static List<Shape> bytes(Depth depth) {
        List<Shape> shapes = lengths(depth, 0, 192, 256, 320, 384, 512, PIECE, 4 * PIECE + 1);
        shapes.add(Shape.vector(1023));
        return shapes;
    }

    private static List<Shape> lengths(Depth depth, int shortest, int... edges) {
        // 255 leaves a remainder at every width and unroll factor.
        IntStream lengths = depth == Depth.QUICK
                ? IntStream.of(shortest, 3, 16, 37, 255, 4096 + 45, PIECE + 3)
                : IntStream.concat(IntStream.rangeClosed(shortest, LONGEST_SWEPT), Arrays.stream(around(edges)));
        return new ArrayList<>(lengths.mapToObj(Shape::vector).toList());
    }

    static List<Shape> rows(Depth depth) {
        List<Shape> shapes = lengths(depth, 0, 256);
        shapes.addAll(List.of(Shape.rows(0, 5), Shape.rows(3, 0), Shape.rows(19, 3), Shape.rows(5, 21)));
        if (depth == Depth.FULL) {
            for (int cols = 1; cols <= 34; cols++) {
                shapes.add(Shape.rows(2 + cols * 7 % 18, cols));
            }
            // The driver cuts these into several calls of a leaf.
            shapes.addAll(List.of(
                    Shape.rows(PIECE / 16 + 1, 3),
                    Shape.rows(33, 1025),
                    Shape.vector(4097),
                    Shape.vector(PIECE),
                    Shape.rows(2, PIECE + 1)));
        }
        return shapes;
    }

    static List<Shape> matrices(Depth depth) {
        List<Shape> shapes = new ArrayList<>(List.of(
                Shape.rows(0, 5),
                Shape.rows(3, 0),
                Shape.rows(1, 1),
                Shape.rows(19, 3),
                Shape.rows(7, 255),
                Shape.rows(33, 1025)));
        if (depth == Depth.FULL) {
            for (int cols = 1; cols <= LONGEST_SWEPT; cols++) {
                shapes.add(Shape.rows(1 + cols * 5 % 11, cols));
            }
            shapes.addAll(List.of(Shape.rows(1100, 7), Shape.rows(35, 4097), Shape.rows(3, PIECE + 1)));
        }
        return shapes;
    }

    static List<Shape> scores(Depth depth) {
        List<Shape> shapes = new ArrayList<>(List.of(
                new Shape(0, 2, 3),
                new Shape(2, 3, 0),
                new Shape(2, 0, 3),
                new Shape(1, 37, 13),
                new Shape(5, 19, 7),
                new Shape(1, 3, ScoreBlock.ROWS + 3),
                new Shape(2, 255, 70)));
        if (depth == Depth.FULL) {
            for (int cols = 1; cols <= 70; cols++) {
                shapes.add(new Shape(1 + cols % 3 * (cols % 5) / 2, cols, 1 + cols * 5 % 11));
            }
            shapes.addAll(List.of(
                    new Shape(1, 128, 9),
                    new Shape(4, 129, 5),
                    new Shape(9, 2, ScoreBlock.ROWS),
                    new Shape(1, 33, 4 * ScoreBlock.ROWS + 1),
                    new Shape(2, 4097, 5),
                    new Shape(1, PIECE + 1, 2)));
        }
        return shapes;
    }

    /** Returns the shapes for a product whose tiles {@link #products} has already swept. */
    static List<Shape> fewProducts(Depth depth) {
        List<Shape> shapes = products(Depth.QUICK);
        if (depth == Depth.FULL) {
            for (int n : around(32, 64, 128)) {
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
                new Shape(2, 260, 258),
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
