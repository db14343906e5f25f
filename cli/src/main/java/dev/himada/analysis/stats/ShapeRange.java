package dev.himada.analysis.stats;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Reads shapes as users write them, and writes several as one range. */
public final class ShapeRange {
    private static final Pattern SHAPE = Pattern.compile("\\d{1,18}(x\\d{1,18}){0,3}");

    private ShapeRange() {}

    private static long[] sides(String shape) {
        return SHAPE.matcher(shape).matches()
                ? Arrays.stream(shape.split("x", -1)).mapToLong(Long::parseLong).toArray()
                : new long[0];
    }

    /** Returns the product of the sides other than the k of a search, and at least 1. A family's flops are proportional to it. */
    public static double work(String shape) {
        return Math.max(1, Arrays.stream(sides(shape)).limit(3).asDoubleStream().reduce(1, (a, b) -> a * b));
    }

    /** Returns the range of each side among some distinct shapes, such as {@code 5..28x384x384}. */
    public static String of(Collection<String> shapes) {
        if (shapes.size() == 1) {
            return shapes.iterator().next();
        }
        // Only some searches give their k, so a range leaves it out.
        List<long[]> all = shapes.stream()
                .map(shape -> Arrays.stream(sides(shape)).limit(3).toArray())
                .toList();
        StringJoiner range = new StringJoiner("x");
        for (int fromEnd = all.stream().mapToInt(one -> one.length).max().orElse(0); fromEnd > 0; fromEnd--) {
            LongSummaryStatistics side = new LongSummaryStatistics();
            for (long[] sides : all) {
                // A single row is written without its number of rows.
                side.accept(fromEnd > sides.length ? 1 : sides[sides.length - fromEnd]);
            }
            range.add(side.getMin() + (side.getMin() == side.getMax() ? "" : ".." + side.getMax()));
        }
        return range.toString();
    }
}
