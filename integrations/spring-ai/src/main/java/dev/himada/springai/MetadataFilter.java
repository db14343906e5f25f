package dev.himada.springai;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.vectorstore.filter.Filter;

/** Turns a filter expression into a test of metadata, by the rules of the stock store, but without rounding numbers. A missing value is less than any other. */
final class MetadataFilter {
    private static final Pattern QUOTED = Pattern.compile("([\"'])(.*)\\1", Pattern.DOTALL);

    private MetadataFilter() {}

    static Predicate<Map<String, Object>> of(Filter.@Nullable Operand operand) {
        if (operand instanceof Filter.Group group) {
            return of(group.content());
        }
        Filter.Expression expression = as(Filter.Expression.class, operand);
        return switch (expression.type()) {
            case AND -> of(expression.left()).and(of(expression.right()));
            case OR -> of(expression.left()).or(of(expression.right()));
            case NOT -> of(expression.left()).negate();
            case EQ -> ordered(expression, order -> order == 0);
            case NE -> ordered(expression, order -> order != 0);
            case GT -> ordered(expression, order -> order > 0);
            case GTE -> ordered(expression, order -> order >= 0);
            case LT -> ordered(expression, order -> order < 0);
            case LTE -> ordered(expression, order -> order <= 0);
            case IN -> listed(expression);
            case NIN -> listed(expression).negate();
            case ISNULL -> present(key(expression)).negate();
            case ISNOTNULL -> present(key(expression));
        };
    }

    private static Predicate<Map<String, Object>> present(String key) {
        return metadata -> metadata.containsKey(key);
    }

    private static Predicate<Map<String, Object>> ordered(Filter.Expression expression, IntPredicate wanted) {
        String key = key(expression);
        Object bound = comparable(as(Filter.Value.class, expression.right()).value());
        return metadata -> wanted.test(compare(metadata.get(key), bound));
    }

    private static Predicate<Map<String, Object>> listed(Filter.Expression expression) {
        String key = key(expression);
        List<?> items =
                as(List.class, as(Filter.Value.class, expression.right()).value());
        Object[] choices = items.stream().map(MetadataFilter::comparable).toArray();
        return metadata -> {
            Object value = metadata.get(key);
            for (Object choice : choices) {
                if (compare(value, choice) == 0) {
                    return true;
                }
            }
            return false;
        };
    }

    private static String key(Filter.Expression expression) {
        String key = as(Filter.Key.class, expression.left()).key();
        Matcher quoted = QUOTED.matcher(key);
        return quoted.matches() ? quoted.group(2) : key;
    }

    /** Metadata holds a date as text, such as {@code 2024-05-01T12:00:00Z}. */
    private static @Nullable Object comparable(@Nullable Object value) {
        return value instanceof Date date
                ? date.toInstant().truncatedTo(ChronoUnit.SECONDS).toString()
                : value;
    }

    @SuppressWarnings("unchecked") // A value of another type is caught.
    private static int compare(@Nullable Object value, @Nullable Object bound) {
        if (value == null || bound == null) {
            return Boolean.compare(value != null, bound != null);
        } else if (value instanceof Number a && bound instanceof Number b) {
            return compareNumbers(a, b);
        }
        try {
            return value.equals(bound) ? 0 : ((Comparable<Object>) value).compareTo(bound);
        } catch (ClassCastException e) {
            throw new IllegalArgumentException(
                    "the filter compares a " + value.getClass().getName() + " with a "
                            + bound.getClass().getName(),
                    e);
        }
    }

    /** Rounding keeps the order of numbers, so only those that round to one double need a closer look. */
    private static int compareNumbers(Number a, Number b) {
        double x = a.doubleValue();
        double y = b.doubleValue();
        if (x != y) {
            return Double.compare(x, y);
        } else if (a.equals(b)) {
            return 0;
        } else if (isInfinite(a) || isInfinite(b)) {
            return Double.compare(isInfinite(a) ? x : 0, isInfinite(b) ? y : 0);
        }
        return exact(a, b).compareTo(exact(b, a));
    }

    private static boolean isInfinite(Number number) {
        return !(number instanceof BigDecimal || number instanceof BigInteger)
                && Double.isInfinite(number.doubleValue());
    }

    /** Beside a decimal, a double stands for the digits that it was written with, so that a filter's 0.1 finds a decimal 0.1. */
    private static BigDecimal exact(Number number, Number other) {
        double rounded = number.doubleValue();
        return switch (number) {
            case BigDecimal decimal -> decimal;
            case BigInteger integer -> new BigDecimal(integer);
            case Long whole -> BigDecimal.valueOf(whole);
            case AtomicLong whole -> BigDecimal.valueOf(whole.get());
            default -> other instanceof BigDecimal ? BigDecimal.valueOf(rounded) : new BigDecimal(rounded);
        };
    }

    private static <T> T as(Class<T> type, @Nullable Object part) {
        if (!type.isInstance(part)) {
            throw new IllegalArgumentException("the filter has " + part + " where it needs a " + type.getSimpleName());
        }
        return type.cast(part);
    }
}
