package dev.himada.tools.timing;

import dev.himada.tools.terminal.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * One row of a {@link Report}. It is plain data, so that a child process can measure it and send it as JSON.
 *
 * @param entries what stands in each column, by its heading
 * @param samples the measurements behind the figures, by the name of what was measured
 */
public record ReportRow(Map<String, Entry> entries, Map<String, List<Double>> samples) {
    /**
     * What a row has in one column.
     *
     * @param value the figure or the text for JSON, or null if it is not known
     */
    public record Entry(
            String text, boolean rightAligned, @Nullable Object value) {}

    public ReportRow() {
        this(new LinkedHashMap<>(), new LinkedHashMap<>());
    }

    public ReportRow text(String heading, String text) {
        entries.put(heading, new Entry(text, false, text));
        return this;
    }

    /** Adds text that is aligned as numbers are, such as a size. */
    public ReportRow aligned(String heading, String text) {
        entries.put(heading, new Entry(text, true, text));
        return this;
    }

    /** Adds a figure, which is NaN if it is not known. */
    public ReportRow number(String heading, double value, DoubleFunction<String> format) {
        entries.put(heading, new Entry(Text.known(value, format), true, Double.isFinite(value) ? value : null));
        return this;
    }

    public ReportRow count(String heading, int value) {
        entries.put(heading, new Entry(Integer.toString(value), true, value));
        return this;
    }

    public ReportRow ratio(String heading, double value) {
        return number(heading, value, ratio -> Text.figure(ratio) + "x");
    }

    /** Adds the median of the rounds' ratios of one contender to another, and then their spread. */
    public ReportRow ratio(String heading, Samples top, Samples bottom) {
        Samples ratios = top.over(bottom);
        return ratio(heading, ratios.median()).percent("spread", ratios.spread());
    }

    public ReportRow percent(String heading, double fraction) {
        return number(heading, fraction, Text::percent);
    }

    /** Adds the median of some times in nanoseconds, and keeps them all. */
    public ReportRow time(String heading, Samples nanos) {
        return number(heading, nanos.median(), Text::time).keep(heading, nanos);
    }

    /** Keeps measurements for the JSON. */
    public ReportRow keep(String name, Samples measured) {
        if (!measured.values().isEmpty()) {
            samples.put(name, measured.values());
        }
        return this;
    }

    /** Returns a copy of the measurements that are kept under a name. */
    public Samples kept(String name) {
        return new Samples(new ArrayList<>(samples.getOrDefault(name, List.of())));
    }

    /** Adds to the measurements that are kept under a name, and returns them all. */
    public Samples append(String name, double... values) {
        Samples all = kept(name);
        DoubleStream.of(values).forEach(all::add);
        keep(name, all);
        return all;
    }

    /** Returns what this row has under a heading, or a dash. */
    public Entry get(String heading) {
        return entries.getOrDefault(heading, new Entry("-", true, null));
    }
}
