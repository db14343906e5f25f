package dev.himada.internal;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/**
 * How a family sorts its calls into buckets, and how users write its shapes. A bucket is a class of shapes and a level
 * of work within that class. A profile's entry belongs to the bucket of its shape, whatever label it was saved with.
 */
public abstract class Sizing {
    /** One length. */
    public static final Sizing VECTOR = new VectorSizing();

    /** Rows and columns, where a single size means one row. */
    public static final Sizing ROWS = new RowsSizing(false);

    /** Rows and columns, where a single size means a square. */
    public static final Sizing MATRIX = new RowsSizing(true);

    /** The three sides of a matrix product. */
    public static final Sizing PRODUCT = new ProductSizing();

    /** Queries, columns and candidates, which are sorted as the sides of a product are, and then a k that users may leave out. */
    public static final Sizing SEARCH = new SearchSizing();

    private static final int LEVELS = 32;

    /** Level 0 holds up to 2<sup>4</sup> units of work. */
    private static final int FIRST_BITS = 4;

    private final int dimensions;
    private final int levelBits;
    private final String[] classes;

    /**
     * Describes the buckets.
     *
     * @param dimensions the number of sides that a user writes to give a whole shape
     * @param levelBits 1 if each level holds twice the work of the one before, 2 if four times, and so on
     * @param classes the names of the classes of shapes, which start the labels of their buckets
     */
    private Sizing(int dimensions, int levelBits, String... classes) {
        this.dimensions = dimensions;
        this.levelBits = levelBits;
        this.classes = classes.clone();
    }

    /** Returns the bucket of a call. Every call runs this, so it must not allocate. */
    public abstract int bucket(long m, long k, long n);

    public int bucket(Shape shape) {
        return bucket(shape.m(), shape.k(), shape.n());
    }

    /** Returns the bucket of {@link #SEARCH} for a call that keeps {@code top} rows for each query. */
    public static int searchBucket(long queries, long cols, long candidates, long top) {
        return PRODUCT.bucket(queries, cols, candidates) + classOfTop(queries, top) * PRODUCT.buckets();
    }

    /** Returns the index of a search's ending in {@link SearchSizing}. Plain scoring has 0, and so does a shape that names no k. */
    static int classOfTop(long queries, long top) {
        if (top <= SearchSizing.USUAL_TOP) {
            return top == 1 && queries > ProductSizing.FEW ? 1 : 0;
        }
        return top <= SearchSizing.LARGE_TOP ? 2 : 3;
    }

    /** Returns whether a user may write one side more than {@link #dimensions}. */
    protected boolean hasOptionalSide() {
        return false;
    }

    /** Returns the shape that a user means by either one size or all {@link #dimensions} sides. */
    protected abstract Shape fromSides(long[] sides);

    /** Returns the sides that a user writes for a shape. This is the inverse of {@link #fromSides}. */
    public abstract long[] sides(Shape shape);

    /** Returns the greatest length that a side of this shape may have. */
    protected long longestSide(Shape shape) {
        return Integer.MAX_VALUE;
    }

    /** Returns the bucket that {@link #VECTOR} gives to a length. The shortest calls use this to avoid a virtual call. */
    public static int vectorBucket(long n) {
        return Math.min(doublings(n), LEVELS - 1);
    }

    /** Returns how often the limit of level 0 must be doubled to hold this much work. */
    private static int doublings(long work) {
        return Long.SIZE - FIRST_BITS - Long.numberOfLeadingZeros(Math.max(work, 1L << FIRST_BITS) - 1);
    }

    /** Returns the number of sides that a user writes to give a whole shape. */
    public final int dimensions() {
        return dimensions;
    }

    public final int buckets() {
        return classes.length * LEVELS;
    }

    /** Returns the most work that a call in this bucket has. The last level is open-ended. */
    public final long limit(int bucket) {
        int bits = bits(bucket);
        return bucket % LEVELS == LEVELS - 1 || bits >= Long.SIZE - 1 ? Long.MAX_VALUE : 1L << bits;
    }

    /** Returns the least work that a call in this bucket has. */
    public final long least(int bucket) {
        return bucket % LEVELS == 0 ? 0 : Math.min(limit(bucket - 1), Long.MAX_VALUE - 1) + 1;
    }

    private int bits(int bucket) {
        return FIRST_BITS + bucket % LEVELS * levelBits;
    }

    /** Returns a bucket's name, such as {@code 2^10} or {@code square:2^24}: its class and the most work in it. */
    public final String label(int bucket) {
        String kind = classes[bucket / LEVELS];
        return (kind.isEmpty() ? "" : kind + ":") + "2^" + bits(bucket);
    }

    /** Returns the shape that a user means by one size, or by every side. */
    public final Shape shape(long... sides) {
        if (sides.length != 1 && sides.length != dimensions && !(hasOptionalSide() && sides.length == dimensions + 1)) {
            throw new IllegalArgumentException("shape has " + sides.length + " sides but this family takes "
                    + (dimensions == 1 ? "1" : "1 or " + dimensions)
                    + (hasOptionalSide() ? ", or " + (dimensions + 1) + " with k" : ""));
        }
        Shape shape = fromSides(sides);
        long longest = longestSide(shape);
        for (long side : sides) {
            if (side < 0 || side > longest) {
                throw new IllegalArgumentException("size is " + side + " but must be from 0 to " + longest);
            }
        }
        return shape;
    }

    /** Returns whether a call of this kind can have the shape. */
    public final boolean fits(Shape shape) {
        Shape written = fromSides(sides(shape));
        // A record's equals() is slow to link, and a first call that finds a profile comes here.
        return written.m() == shape.m()
                && written.k() == shape.k()
                && written.n() == shape.n()
                && written.top() == shape.top()
                && (shape.m() | shape.k() | shape.n() | shape.top()) <= longestSide(shape);
    }

    /** Returns a shape as users write it: {@code 768}, {@code 597x10} or {@code 597x64x50}. */
    public final String describe(Shape shape) {
        StringJoiner text = new StringJoiner("x");
        for (long side : sides(shape)) {
            text.add(Long.toString(side));
        }
        return text.toString();
    }

    /** Returns the shapes that result when each side in turn grows as far as it can within the shape's bucket. */
    public final List<Shape> extremes(Shape shape) {
        int bucket = bucket(shape);
        Set<Shape> extremes = new LinkedHashSet<>();
        for (int side = 0; side < 3; side++) {
            long[] sides = {shape.m(), shape.k(), shape.n()};
            for (long step = 1L << 40; step > 0; step /= 2) {
                sides[side] += step;
                Shape grown = new Shape(sides[0], sides[1], sides[2], shape.top());
                if (!fits(grown) || bucket(grown) != bucket) {
                    sides[side] -= step;
                }
            }
            extremes.add(new Shape(sides[0], sides[1], sides[2], shape.top()));
        }
        if (extremes.size() > 1) {
            extremes.remove(shape);
        }
        return List.copyOf(extremes);
    }

    /** Returns, for each of m, k and n, the shape of the same bucket in which that side is longest. */
    public final List<Shape> mostSkewed(Shape shape) {
        int bucket = bucket(shape);
        long mostWork = limit(bucket);
        Set<Shape> skewed = new LinkedHashSet<>();
        for (int side = 0; side < 3; side++) {
            long[] best = {shape.m(), shape.k(), shape.n()};
            for (long step = 1L << 40; step > 0; step /= 2) {
                for (int other : new int[] {(side + 1) % 3, (side + 2) % 3}) {
                    long[] sides = best.clone();
                    sides[other] = Math.max(1, sides[other] - step);
                    sides[side] = mostWork / sides[other] / sides[3 - side - other];
                    Shape tried = new Shape(sides[0], sides[1], sides[2], shape.top());
                    if (sides[side] > best[side] && fits(tried) && bucket(tried) == bucket) {
                        best = sides;
                    }
                }
            }
            skewed.add(new Shape(best[0], best[1], best[2], shape.top()));
        }
        skewed.remove(shape);
        return List.copyOf(skewed);
    }

    /** Sorts vectors by their length alone. */
    private static final class VectorSizing extends Sizing {
        private VectorSizing() {
            super(1, 1, "");
        }

        @Override
        public int bucket(long m, long k, long n) {
            return vectorBucket(n);
        }

        @Override
        protected Shape fromSides(long[] sides) {
            return Shape.vector(sides[0]);
        }

        @Override
        public long[] sides(Shape shape) {
            return new long[] {shape.n()};
        }

        @Override
        protected long longestSide(Shape shape) {
            return Long.MAX_VALUE;
        }
    }

    /** Sorts matrices into classes by the length of their rows. */
    private static final class RowsSizing extends Sizing {
        /** Whether a single size means a square matrix. Otherwise it means one row, which may be as long as a vector. */
        private final boolean square;

        private RowsSizing(boolean square) {
            super(2, 1, "row", "rows-16", "rows-128", "rows-2048", "rows-long");
            this.square = square;
        }

        @Override
        public int bucket(long rows, long k, long cols) {
            int kind = rows <= 1 ? 0 : cols <= 16 ? 1 : cols <= 128 ? 2 : cols <= 2048 ? 3 : 4;
            return kind * LEVELS + vectorBucket(rows * cols);
        }

        @Override
        protected Shape fromSides(long[] sides) {
            return Shape.rows(sides.length == 1 && !square ? 1 : sides[0], sides[sides.length - 1]);
        }

        @Override
        public long[] sides(Shape shape) {
            return isVector(shape) ? new long[] {shape.n()} : new long[] {shape.m(), shape.n()};
        }

        @Override
        protected long longestSide(Shape shape) {
            return isVector(shape) ? Long.MAX_VALUE : Integer.MAX_VALUE;
        }

        private boolean isVector(Shape shape) {
            return !square && shape.m() == 1;
        }
    }

    /** Sorts matrix products into classes by which of their sides are short or long. */
    private static final class ProductSizing extends Sizing {
        private static final String[] CLASSES = {
            "tiny", "square", "tall", "wide", "long-k", "one-row", "few-rows", "few-columns", "short-k"
        };

        private static final int TINY_SIDE = 16;

        /** A side this many times another makes a product skinny. */
        private static final int SKEW = 4;

        /** A product with at most this many rows or columns reads its large operand once, so memory sets its speed. */
        private static final int FEW = 8;

        private ProductSizing() {
            super(3, 2, CLASSES);
        }

        @Override
        public int bucket(long m, long k, long n) {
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
            // Each level holds four times the work. The cast saturates where a product of longs would overflow.
            return kind * LEVELS + (doublings((long) ((double) m * k * n)) + 1) / 2;
        }

        @Override
        protected Shape fromSides(long[] sides) {
            return new Shape(sides[0], sides[sides.length / 2], sides[sides.length - 1]);
        }

        @Override
        public long[] sides(Shape shape) {
            return new long[] {shape.m(), shape.k(), shape.n()};
        }
    }

    /**
     * Has each class of product once for each range of k. The greater k is, the more selection costs and the less a screen rules out.
     * The nearest row for each of many queries, as in k-means, gains from a screen even among a few rows.
     */
    private static final class SearchSizing extends Sizing {
        private static final int USUAL_TOP = 128;
        private static final int LARGE_TOP = 1024;

        private SearchSizing() {
            super(3, 2, classes("", "-top-1", "-top-" + LARGE_TOP, "-top-many"));
        }

        private static String[] classes(String... endings) {
            int products = ProductSizing.CLASSES.length;
            String[] classes = new String[endings.length * products];
            for (int i = 0; i < classes.length; i++) {
                classes[i] = ProductSizing.CLASSES[i % products].concat(endings[i / products]);
            }
            return classes;
        }

        @Override
        public int bucket(long m, long k, long n) {
            return PRODUCT.bucket(m, k, n);
        }

        @Override
        public int bucket(Shape shape) {
            return searchBucket(shape.m(), shape.k(), shape.n(), shape.top());
        }

        @Override
        protected boolean hasOptionalSide() {
            return true;
        }

        @Override
        protected Shape fromSides(long[] sides) {
            return sides.length < 4 ? PRODUCT.fromSides(sides) : Shape.search(sides[0], sides[1], sides[2], sides[3]);
        }

        @Override
        public long[] sides(Shape shape) {
            return shape.top() == 0 ? PRODUCT.sides(shape) : new long[] {shape.m(), shape.k(), shape.n(), shape.top()};
        }
    }
}
