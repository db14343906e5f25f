package dev.himada.ops.base;

import dev.himada.internal.Shape;
import dev.himada.internal.check.Depth;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The shapes at which kernels go wrong: every tail, and both sides of each tile and block size. */
public final class EdgeShapes {
    private static final int PIECE = IsaKernels.PIECE;

    /** A full check tries every length up to this. */
    public static final int LONGEST_SWEPT = 130;

    /** Elementwise calls are shared among threads from this length. */
    private static final int SHARED = 8192;

    private EdgeShapes() {}

    /** Returns the lengths for a fold. The longest has six pieces, whose sum has other bits unless they are joined pairwise. */
    public static List<Shape> vectors(Depth depth, int shortest) {
        List<Shape> shapes = lengths(depth, shortest, 256, 1024, 4096, PIECE);
        if (depth == Depth.FULL) {
            shapes.addAll(List.of(Shape.vector(2 * PIECE), Shape.vector(5 * PIECE + 7)));
        }
        return shapes;
    }

    public static List<Shape> maps(Depth depth) {
        List<Shape> shapes = lengths(depth, 0, 256, SHARED);
        if (depth == Depth.FULL) {
            shapes.add(Shape.vector(PIECE + 1));
        }
        return shapes;
    }

    /** Returns the lengths for a formula: around its blocks of registers, its strips and its pieces. */
    public static List<Shape> formulas(Depth depth) {
        IntStream lengths = depth == Depth.QUICK
                ? IntStream.of(0, 3, 37, 255, 2048 + 301)
                : IntStream.concat(
                        IntStream.rangeClosed(0, 70),
                        IntStream.of(127, 128, 256, 257, 512, 513, 1024, 1025, 4097, PIECE + 1));
        return lengths.mapToObj(Shape::vector).toList();
    }

    /**
     * Returns the lengths for kernels on bytes. An unrolled step of the widest set takes 256 bytes. The longest lengths catch
     * a driver that sums in an int, which four pieces of −128 × −128 overflow.
     */
    public static List<Shape> bytes(Depth depth) {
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

    public static List<Shape> rows(Depth depth) {
        List<Shape> shapes = lengths(depth, 0, 256);
        shapes.addAll(List.of(Shape.rows(0, 5), Shape.rows(3, 0), Shape.rows(19, 3), Shape.rows(5, 21)));
        if (depth == Depth.FULL) {
            for (int cols = 1; cols <= 34; cols++) {
                shapes.add(Shape.rows(2 + cols * 7 % 18, cols));
            }
            // The driver cuts these into several calls of a microkernel.
            shapes.addAll(List.of(
                    Shape.rows(PIECE / 16 + 1, 3),
                    Shape.rows(33, 1025),
                    Shape.vector(4097),
                    Shape.vector(PIECE),
                    Shape.rows(2, PIECE + 1)));
        }
        return shapes;
    }

    /** Returns each size with its two neighbours. */
    public static int[] around(int... sizes) {
        return Arrays.stream(sizes)
                .flatMap(size -> IntStream.of(size - 1, size, size + 1))
                .toArray();
    }
}
