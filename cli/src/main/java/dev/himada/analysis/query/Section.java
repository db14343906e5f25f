package dev.himada.analysis.query;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * One table of an answer. Its columns are the components of its rows' record, whose names are therefore the keys of
 * the JSON output and may not change.
 *
 * @param total the number of rows before any limit
 */
public record Section(String name, Class<? extends Record> type, List<? extends Record> rows, long total) {
    /** What a column holds, which the end of its name says. A number that is not known is NaN. */
    public enum Unit {
        TEXT,

        COUNT,
        NUMBER,
        NANOS,
        BYTES,
        /** A fraction, of which 1 is the whole. */
        SHARE,
        /** A fraction by which something grew, or shrank. */
        CHANGE
    }

    /** A column, with its name as a list of words in lower case. */
    public record Column(List<String> words, Unit unit) {}

    public static <R extends Record> Section of(String name, Class<R> type, List<R> rows) {
        return new Section(name, type, rows, rows.size());
    }

    /** Returns a section with the greatest rows first. */
    public static <R extends Record> Section ranked(
            String name, Class<R> type, Stream<R> rows, ToDoubleFunction<R> size) {
        return of(
                name,
                type,
                rows.sorted(Comparator.comparingDouble(size).reversed()).toList());
    }

    public Section limited(int limit) {
        return new Section(name, type, rows.subList(0, Math.min(limit, rows.size())), total);
    }

    public List<Column> columns() {
        return Stream.of(type.getRecordComponents()).map(Section::column).toList();
    }

    private static Column column(RecordComponent component) {
        List<String> words = List.of(component
                .getName()
                .replaceAll("[A-Z]", " $0")
                .toLowerCase(Locale.ROOT)
                .split(" "));
        Unit unit = switch (words.getLast()) {
            case "nanos" -> Unit.NANOS;
            case "bytes" -> Unit.BYTES;
            case "share" -> Unit.SHARE;
            case "change" -> Unit.CHANGE;

            default ->
                component.getType() == String.class
                        ? Unit.TEXT
                        : component.getType() == double.class ? Unit.NUMBER : Unit.COUNT;
        };
        return new Column(words, unit);
    }

    /** Returns each row's values: strings and numbers. */
    public Stream<List<Object>> cells() {
        var components = type.getRecordComponents();
        return rows.stream()
                .map(row -> Stream.of(components)
                        .map(one -> value(one.getAccessor(), row))
                        .toList());
    }

    private static Object value(Method accessor, Record row) {
        try {
            // The views keep their row records package-private.
            accessor.setAccessible(true);
            return accessor.invoke(row);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the rows of a view are records of this module", e);
        }
    }
}
