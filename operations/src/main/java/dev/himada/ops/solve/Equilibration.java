package dev.himada.ops.solve;

import dev.himada.ops.analytics.Block;
import dev.himada.ops.analytics.BlockKernel;
import dev.himada.ops.analytics.RoutineContext;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Scales rows and columns by powers of two, which rounds nothing. It keeps every square in range, and keeps the units of a column out of
 * the condition. A scale is kept as its exponent, and no exponents stand for no scaling.
 */
final class Equilibration {
    static final int[] NONE = {};

    /** A shorter row takes less time than the call of a kernel. */
    private static final int SHORT = 12;

    private static final int PIECE = 1 << 15;

    private final RoutineContext context;
    private final Blas blas;
    private final Elementwise<Object> multiply;
    private final @Nullable BlockKernel deviations;

    /** The product of two powers of two with no greater exponents is far from the ends of the type's range. */
    private final int moderate;

    Equilibration(Blas blas) {
        this.blas = blas;
        this.context = blas.context;
        this.multiply = context.map(MapOperation.MULTIPLY);
        this.deviations = context.factory.loadOptional(BlockKernel.Op.COLUMN_DEVIATIONS, context.storage);
        this.moderate = Math.getExponent(context.element.precision().maxValue()) / 3;
    }

    /**
     * Returns the exponents that bring each column's norm near 1.
     *
     * @throws IllegalArgumentException if an element is not finite
     */
    int[] columns(String name, Block a) {
        int[] exponents = new int[(int) a.cols()];
        double[] squares = squares(a);
        for (int j = 0; j < exponents.length; j++) {
            exponents[j] = ofSquare(squares[j]);
            if (Math.abs(exponents[j]) > moderate) {
                exponents[j] = extremeColumn(name, a, j);
            }
        }
        return exponents;
    }

    /** Returns the exponent that brings the root of a number within a factor of √2 of 1. */
    static int ofSquare(double square) {
        return -((Math.getExponent(square) + 1) >> 1);
    }

    private double[] squares(Block a) {
        double[] squares = new double[(int) a.cols()];
        if (deviations == null || a.cols() < SHORT) {
            for (int j = 0; j < squares.length; j++) {
                squares[j] = squares(a, j, 0);
            }
            return squares;
        }
        Block sums = context.scratch(3, a.cols());
        for (long row = 0, height = Math.max(32, PIECE / a.cols()); row < a.rows(); row += height) {
            deviations.run(
                    a.part(row, 0, Math.min(a.rows() - row, height), a.cols()), sums.part(2, 0, 1, a.cols()), sums, 0);
            for (int j = 0; j < squares.length; j++) {
                squares[j] += context.get(sums, 1, j);
            }
        }
        return squares;
    }

    private double squares(Block a, int col, int exponent) {
        double sum = 0;
        for (int i = 0; i < a.rows(); i++) {
            double value = scalb(context.get(a, i, col), exponent);
            sum += value * value;
        }
        return sum;
    }

    private int extremeColumn(String name, Block a, int col) {
        double peak = 0;
        for (int i = 0; i < a.rows(); i++) {
            double value = context.get(a, i, col);
            if (!Double.isFinite(value)) {
                throw new IllegalArgumentException(
                        name + " is not finite: it has " + value + " at row " + i + ", column " + col);
            }
            peak = Math.max(peak, Math.abs(value));
        }
        int exponent = -Math.getExponent(peak);
        return peak == 0 ? 0 : exponent + ofSquare(squares(a, col, exponent));
    }

    /** Returns the exponents that bring the greatest element of each row near the greatest of all. */
    int[] rows(Block a) {
        double[] peaks = IntStream.range(0, a.rows())
                .mapToDouble(i -> blas.peak(a, i, 0, a.cols()))
                .toArray();
        int top = Math.getExponent(Arrays.stream(peaks).max().orElse(0));
        return Arrays.stream(peaks)
                .mapToInt(peak -> peak == 0 ? 0 : top - Math.getExponent(peak))
                .toArray();
    }

    /** Writes a scaled copy, which may be in place. With {@code upper}, what lies below the diagonal may be left out. */
    void copy(Block from, int[] rows, int[] cols, boolean upper, Block to) {
        int width = (int) from.cols();
        if (width < SHORT || !isModerate(rows) || !isModerate(cols)) {
            for (int j = 0; j < width; j++) {
                for (int i = 0; i < from.rows(); i++) {
                    context.set(to, i, j, scalb(context.get(from, i, j), at(rows, i) + at(cols, j)));
                }
            }
            return;
        }
        Block factors = context.scratch(1, width);
        for (int j = 0; j < width; j++) {
            context.set(factors, 0, j, scalb(1, at(cols, j)));
        }
        context.workers.share(from.rows(), width, 1, (first, end) -> {
            for (int i = (int) first; i < end; i++) {
                int left = upper ? i & -Unblocked.LEAF : 0;
                multiply.map(
                        context.base(from),
                        from.at(i, left),
                        context.base(factors),
                        left,
                        context.base(to),
                        to.at(i, left),
                        width - left,
                        0,
                        0);
                if (at(rows, i) != 0) {
                    blas.scale(to.part(i, left, 1, width - left), scalb(1, rows[i]));
                }
            }
        });
    }

    private boolean isModerate(int[] exponents) {
        int greatest = 0;
        for (int exponent : exponents) {
            greatest = Math.max(greatest, Math.abs(exponent));
        }
        return greatest <= moderate;
    }

    private static int at(int[] exponents, int index) {
        return exponents.length == 0 ? 0 : exponents[index];
    }

    /** The usual exponent needs only one product. */
    private static double scalb(double value, int exponent) {
        return Math.abs(exponent) < Double.MAX_EXPONENT
                ? value * Double.longBitsToDouble((long) (exponent + Double.MAX_EXPONENT) << (Double.PRECISION - 1))
                : Math.scalb(value, exponent);
    }
}
