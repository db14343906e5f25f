package dev.himada.internal.check;

import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Precision;
import java.util.Arrays;
import java.util.SplittableRandom;

/** A way to choose the values of one operand, a row at a time. */
enum Fill {
    UNIFORM,
    /** ±1, ±2 and ±3. */
    INTEGERS,
    SIGNS,
    /** −1, 0 and 1. */
    TERNARY,
    ZERO,
    HOT_EDGE,
    HOT_LAST,
    /** The identity matrix, shifted and wrapped around. */
    DIAGONAL,
    CLOSE,
    SOME_NANS,
    SOME_INFINITIES,
    SIGNED_ZEROS,
    SUBNORMAL,
    LARGE,
    MASKED,
    SPECIAL,
    SPREAD;

    private static final double INFINITY = Double.POSITIVE_INFINITY;

    /**
     * Fills row number {@code index}, which is not empty. Storing the values rounds them.
     *
     * @param direction 1, or −1 if the family seeks the least value
     */
    void row(double[] row, int index, Precision precision, int direction, SplittableRandom random) {
        int n = row.length;
        double sign = sign(random);
        for (int i = 0; i < n; i++) {
            row[i] = background(precision, sign, random);
        }
        // Rows left ordinary show whether a special value leaks out of its own.
        boolean marked = index % 2 == 0;
        switch (this) {
            case HOT_EDGE -> row[edge(n, random)] = direction * (1 + random.nextDouble());
            case HOT_LAST -> row[n - 1] = direction * (1 + random.nextDouble());
            case DIAGONAL -> row[marked ? n - 1 - index % n : edge(n, random)] = 1;
            case SOME_NANS -> scatter(row, marked, Math.copySign(Double.NaN, sign), Double.NaN, random);
            case SOME_INFINITIES -> scatter(row, marked, sign * INFINITY, sign(random) * INFINITY, random);
            case SIGNED_ZEROS -> scatter(row, marked, -sign * 0.0, -sign * 0.0, random);
            case MASKED -> {
                int cut = edge(n, random);
                int kind = random.nextInt(3);
                Arrays.fill(row, kind == 0 ? cut : 0, kind == 1 ? cut : n, -INFINITY);
            }
            default -> {}
        }
    }

    /** Fills a row of signed bytes. Their extremes stand in for the special values that they lack. */
    void bytes(double[] row, int index, SplittableRandom random) {
        switch (this) {
            case INTEGERS, SIGNS, TERNARY, ZERO, HOT_EDGE, HOT_LAST, DIAGONAL, SIGNED_ZEROS ->
                row(row, index, Element.F32.precision(), 1, random);
            case CLOSE -> Arrays.fill(row, Byte.MIN_VALUE);
            case LARGE -> Arrays.fill(row, Byte.MAX_VALUE);
            case SPECIAL -> Arrays.setAll(row, i -> random.nextBoolean() ? Byte.MIN_VALUE : Byte.MAX_VALUE);
            default -> Arrays.setAll(row, i -> (byte) random.nextInt());
        }
    }

    private double background(Precision precision, double sign, SplittableRandom random) {
        return switch (this) {
            case UNIFORM, SOME_NANS, SOME_INFINITIES, MASKED -> uniform(random);
            case INTEGERS -> sign(random) * (1 + random.nextInt(3));
            case SIGNS -> sign(random);
            case TERNARY -> random.nextInt(3) - 1;
            case ZERO, HOT_EDGE, HOT_LAST, DIAGONAL -> 0;
            case CLOSE -> sign * (1 + random.nextInt(1024) * precision.epsilon());
            case SIGNED_ZEROS -> sign * 0.0;
            case SUBNORMAL -> (random.nextInt(64) - 32) * 4 * precision.minValue();
            case LARGE -> sign * 1000 + 60 * uniform(random);
            case SPREAD -> sign(random) * (1 + random.nextDouble()) * (1 << random.nextInt(31)) * 0x1p-24;
            case SPECIAL -> Math.copySign(special(precision, random), sign(random));
        };
    }

    private static double special(Precision precision, SplittableRandom random) {
        return switch (random.nextInt(12)) {
            case 0 -> Double.NaN;
            case 1 -> INFINITY;
            case 2 -> precision.maxValue();
            case 3 -> precision.minValue();
            case 4 -> precision.minValue() / precision.epsilon();
            case 5 -> 1;
            case 6, 7 -> 0;
            default -> uniform(random);
        };
    }

    private static void scatter(double[] row, boolean marked, double one, double other, SplittableRandom random) {
        if (marked) {
            row[edge(row.length, random)] = one;
            if (random.nextBoolean()) {
                row[random.nextInt(row.length)] = other;
            }
        }
    }

    /** Returns a position just before or at the start of a block of some power-of-two size, often the last block. */
    static int edge(int n, SplittableRandom random) {
        int block = 1 << random.nextInt(Integer.SIZE - Integer.numberOfLeadingZeros(n));
        int start = (random.nextBoolean() ? n - 1 : random.nextInt(n)) & -block;
        return Math.max(0, start - random.nextInt(2));
    }

    private static double uniform(SplittableRandom random) {
        return random.nextLong() * 0x1p-63;
    }

    private static double sign(SplittableRandom random) {
        return (random.nextInt() & 2) - 1;
    }
}
