package dev.himada.analysis.view;

import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.Section;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of the views share. */
abstract class Views {
    @TempDir
    Path folder;

    final Plant plant = new Plant();
    final Query query = new Query();
    private Trace trace;

    ViewAnswer answer(View view, String... names) throws IOException {
        trace = trace == null ? plant.trace(folder) : trace;
        query.names = List.of(names);
        return view.answer(trace, query);
    }

    /** Returns a line for each row, with its times in microseconds and every number rounded to two places. */
    List<String> rows(View view, String section, String... names) throws IOException {
        Section found = answer(view, names).sections().stream()
                .filter(one -> one.name().equals(section))
                .findAny()
                .orElseThrow();
        return found.cells()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> show(row.get(i), found.columns().get(i).unit()))
                        .collect(Collectors.joining(" | ")))
                .toList();
    }

    private static String show(Object value, Section.Unit unit) {
        if (!(value instanceof Number number)) {
            return value.toString().replaceFirst("#\\d+$", "");
        }
        // The recorder's ticks are not whole nanoseconds, so times are right to a tenth of a microsecond.
        String text = unit == Section.Unit.NANOS
                ? String.format(Locale.ROOT, "%.1f", number.doubleValue() / 1000)
                : String.format(Locale.ROOT, "%.2f", number.doubleValue());
        return text.replaceFirst("\\.?0+$", "").replaceFirst("^-0$", "0");
    }
}
