package dev.himada.spi;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * How a family sorts its calls into buckets. A bucket is a shape class and a level: each level doubles the work, or
 * quadruples it for products. A profile's entry belongs to the bucket of its shape, whatever label it was saved with.
 */
public enum Sizing {
    /** One length. */
    VECTOR(1, ""),
    /** Rows and columns, where a single size means one row. */
    ROWS(2, "row", "rows-16", "rows-128", "rows-2048", "rows-long"),
    /** Rows and columns, where a single size means a square. */
    MATRIX(2, "row", "rows-16", "rows-128", "rows-2048", "rows-long"),
    /** The three sides of a matrix product. */
    PRODUCT(3, "tiny", "square", "tall", "wide", "long-k", "one-row", "few-rows", "few-columns", "short-k");

    private static final int LEVELS = 32;

    /** Level 0 holds up to 2<sup>4</sup> units of work. */
    private static final int FIRST = 4;

    private static final int TINY_SIDE = 16;

    /** A side this many times another makes a product skinny. */
    private static final int SKEW = 4;

    /** A product with at most this many rows or columns reads its large operand once, so memory sets its speed. */
    private static final int FEW = 8;

    private final int dimensions;

    @SuppressWarnings("ImmutableEnumChecker") // Never written, and never leaves this class.
    private final String[] classes;

    Sizing(int dimensions, String... classes) {
        this.dimensions = dimensions;
        this.classes = classes;
    }

    public static int vectorBucket(long n) {
        return Math.min(log2(n), LEVELS - 1);
    }

    private static int rowsBucket(long rows, long cols) {
        int kind = rows <= 1 ? 0 : cols <= 16 ? 1 : cols <= 128 ? 2 : cols <= 2048 ? 3 : 4;
        return kind * LEVELS + vectorBucket(rows * cols);
    }

    private static int productBucket(long m, long k, long n) {
        int kind;
        if (m <= TINY_SIDE && k <= TINY_SIDE && n <= TINY_SIDE) {
            kind = 0;
        } else if (m <= FEW) {
            kind = m <= 1 ? 5 : 6;
        } else if (n <= FEW) {
            kind = 7;
        } else if (m > SKEW * n) {
            kind = 2;
        } else if (n > SKEW * m) {
            kind = 3;
        } else if (2 * SKEW * k < Math.min(m, n)) {
            kind = 8;
        } else {
            kind = k > SKEW * Math.max(m, n) ? 4 : 1;
        }
        // The cast saturates where a product of longs would overflow.
        return kind * LEVELS + (log2((long) ((double) m * k * n)) + 1) / 2;
    }

    private static int log2(long work) {
        return Long.SIZE - FIRST - Long.numberOfLeadingZeros(Math.max(work, 1L << FIRST) - 1);
    }

    public int buckets() {
        return classes.length * LEVELS;
    }

    public int bucket(Shape shape) {
        return bucket(shape.m(), shape.k(), shape.n());
    }

    public int bucket(long m, long k, long n) {
        return this == VECTOR ? vectorBucket(n) : this == PRODUCT ? productBucket(m, k, n) : rowsBucket(m, n);
    }

    /** Returns the shapes that result when each side in turn grows as far as it can within the shape's bucket. */
    public List<Shape> extremes(Shape shape) {
        int bucket = bucket(shape);
        Set<Shape> extremes = new LinkedHashSet<>();
        for (int side = 0; side < 3; side++) {
            long[] sides = {shape.m(), shape.k(), shape.n()};
            for (long step = 1L << 40; step > 0; step /= 2) {
                sides[side] += step;
                Shape grown = new Shape(sides[0], sides[1], sides[2]);
                if (!fits(grown) || bucket(grown) != bucket) {
                    sides[side] -= step;
                }
            }
            extremes.add(new Shape(sides[0], sides[1], sides[2]));
        }
        if (extremes.size() > 1) {
            extremes.remove(shape);
        }
        return List.copyOf(extremes);
    }

    /** Returns for each side a shape of the same bucket in which it is as long as the other sides can make room for. */
    public List<Shape> mostSkewed(Shape shape) {
        int bucket = bucket(shape);
        Set<Shape> skewed = new LinkedHashSet<>();
        for (int side = 0; side < 3; side++) {
            long[] best = {shape.m(), shape.k(), shape.n()};
            for (long step = 1L << 40; step > 0; step /= 2) {
                for (int other : new int[] {(side + 1) % 3, (side + 2) % 3}) {
                    long[] sides = best.clone();
                    sides[other] = Math.max(1, sides[other] - step);
                    sides[side] = limit(bucket) / sides[other] / sides[3 - side - other];
                    Shape tried = new Shape(sides[0], sides[1], sides[2]);
                    if (sides[side] > best[side] && fits(tried) && bucket(tried) == bucket) {
                        best = sides;
                    }
                }
            }
            skewed.add(new Shape(best[0], best[1], best[2]));
        }
        skewed.remove(shape);
        return List.copyOf(skewed);
    }

    /** Returns the most work that a call in this bucket has. The last level is open-ended. */
    public long limit(int bucket) {
        int bits = bits(bucket);
        return bucket % LEVELS == LEVELS - 1 || bits >= Long.SIZE - 1 ? Long.MAX_VALUE : 1L << bits;
    }

    /** Returns the least work that a call in this bucket has. */
    public long least(int bucket) {
        return bucket % LEVELS == 0 ? 0 : Math.min(limit(bucket - 1), Long.MAX_VALUE - 1) + 1;
    }

    private int bits(int bucket) {
        return FIRST + bucket % LEVELS * (this == PRODUCT ? 2 : 1);
    }

    /** Returns a bucket's name, such as {@code 2^10} or {@code square:2^24}: its class and the most work in it. */
    public String label(int bucket) {
        String kind = classes[bucket / LEVELS];
        return (kind.isEmpty() ? "" : kind + ":") + "2^" + bits(bucket);
    }

    /** Returns the shape that users mean by one size, or by every side. */
    public Shape shape(long... sides) {
        if (sides.length != 1 && sides.length != dimensions) {
            throw new IllegalArgumentException("shape has " + sides.length + " sides but this family takes "
                    + (dimensions == 1 ? "1" : "1 or " + dimensions));
        }
        long n = sides[sides.length - 1];
        Shape shape = switch (this) {
            case VECTOR -> Shape.vector(n);
            case ROWS -> Shape.rows(sides.length == 1 ? 1 : sides[0], n);
            case MATRIX -> Shape.rows(sides[0], n);
            case PRODUCT -> new Shape(sides[0], sides[sides.length / 2], n);
        };
        long longest = this == VECTOR || (this == ROWS && shape.m() == 1) ? Long.MAX_VALUE : Integer.MAX_VALUE;
        for (long side : sides) {
            if (side < 0 || side > longest) {
                throw new IllegalArgumentException("size is " + side + " but must be from 0 to " + longest);
            }
        }
        return shape;
    }

    /** Returns whether a call of this kind can have the shape. */
    public boolean fits(Shape shape) {
        boolean oneRow = shape.m() == 1 && shape.k() == 1;
        if (this == VECTOR || (this == ROWS && oneRow)) {
            return oneRow;
        }
        return (this == PRODUCT || shape.k() == 1) && (shape.m() | shape.k() | shape.n()) <= Integer.MAX_VALUE;
    }

    /** Returns a shape as users write it: {@code 768}, {@code 597x10} or {@code 597x64x50}. */
    public String describe(Shape shape) {
        if (this == PRODUCT) {
            return shape.m() + "x" + shape.k() + "x" + shape.n();
        }
        return this == MATRIX || shape.m() != 1 ? shape.m() + "x" + shape.n() : Long.toString(shape.n());
    }
}
