package dev.himada.bench.cold;

import dev.himada.internal.Median;
import dev.himada.tools.terminal.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One row of the table: a quantity that is sampled once or several times, and its target. */
final class ColdReportRow {
    /** What a row's figures count. */
    enum Unit {
        NANOSECONDS,
        ITERATIONS_PER_SECOND,
        SHARE_OF_CORE;

        String format(double value) {
            return switch (this) {
                case NANOSECONDS -> Text.time(value);
                case ITERATIONS_PER_SECOND -> Text.figure(value) + "/s";
                case SHARE_OF_CORE -> Text.figure(100 * value) + "%";
            };
        }
    }

    /** A bound on the ratio, or on the measured figure in a row that has no reference. */
    record Target(double bound, boolean upper) {
        static Target atMost(double bound) {
            return new Target(bound, true);
        }

        static Target atLeast(double bound) {
            return new Target(bound, false);
        }

        boolean isMetBy(double value) {
            return upper ? value <= bound : value >= bound;
        }
    }

    /** Identifies a row. */
    record Key(String name, boolean vectorApi, String home) {}

    final Key key;
    final Unit unit;
    final @Nullable Target target;
    final List<Double> measured = new ArrayList<>();
    final List<Double> references = new ArrayList<>();

    /** Further shares of a core, by the heading of their column. */
    final Map<String, Double> shares = new LinkedHashMap<>();

    final List<String> notes = new ArrayList<>();

    ColdReportRow(Key key, Unit unit, @Nullable Target target) {
        this.key = key;
        this.unit = unit;
        this.target = target;
    }

    void add(double value) {
        measured.add(value);
    }

    /** Adds a sample, and the reference that was measured next to it in time. */
    void add(double value, double reference) {
        measured.add(value);
        references.add(reference);
    }

    double median() {
        return Median.of(measured);
    }

    /** Returns the median of the references, or NaN if there are none. */
    double reference() {
        return Median.of(references);
    }

    /** Returns the median of the samples' ratios to their references, or NaN if there are none. */
    double ratio() {
        return references.isEmpty() ? Double.NaN : Median.of(judged());
    }

    /**
     * Returns the relative median deviation of the figure that the target applies to, or NaN if there is only one
     * sample.
     */
    double spread() {
        return measured.size() < 2 ? Double.NaN : Median.relativeDeviation(judged());
    }

    Optional<Boolean> met() {
        return Optional.ofNullable(target).map(bound -> bound.isMetBy(Median.of(judged())));
    }

    private List<Double> judged() {
        return references.isEmpty()
                ? measured
                : IntStream.range(0, measured.size())
                        .mapToObj(i -> measured.get(i) / references.get(i))
                        .toList();
    }
}
