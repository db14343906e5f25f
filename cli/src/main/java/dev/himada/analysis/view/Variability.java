package dev.himada.analysis.view;

import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.Section;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.stats.OrderStatistics;
import dev.himada.analysis.stats.Series;
import dev.himada.analysis.stats.ShapeGroups;
import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.trace.TracedCall;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Measures how much the times of similar calls vary, and how long they take to warm up. */
final class Variability {
    static final int FEWEST = 8;
    static final String TOO_FEW = "No kernel has " + FEWEST + " calls of one shape or bucket. Record a longer run.";

    /** A call has settled within this multiple of the steady time. */
    private static final double SETTLED = 1.25;

    record Spread(
            String kernel,
            String shape,
            long calls,
            double medianNanos,
            double meanNanos,
            double deviationNanos,
            double deviationShare,
            double minNanos,
            double maxNanos) {}

    record Warmup(
            String kernel,
            String shape,
            long calls,
            long callsUntilStable,
            long firstNanos,
            double steadyNanos,
            double costNanos) {}

    private Variability() {}

    /** Returns the series that are long enough to judge. */
    static List<Series> series(List<TracedCall> calls) {
        return Series.of(calls).stream()
                .filter(group -> group.all().size() >= FEWEST)
                .toList();
    }

    /** Answers with a row for each series. */
    static <R extends Record> ViewAnswer each(
            Trace trace, Class<R> type, Function<Series, R> row, ToDoubleFunction<R> size) {
        List<Series> series = series(trace.calls());
        return series.isEmpty()
                ? ViewAnswer.lacking(TOO_FEW)
                : ViewAnswer.of(Section.ranked("kernels", type, series.stream().map(row), size))
                        .noting(ShapeGroups.notes(trace.calls()));
    }

    static ViewAnswer variance(Trace trace, Query query) {
        return each(trace, Spread.class, Variability::spread, row -> row.deviationNanos * row.calls);
    }

    private static Spread spread(Series group) {
        OrderStatistics times = group.times();
        return new Spread(
                group.family(),
                group.shape(),
                group.calls.count(),
                times.median(),
                times.mean(),
                times.deviation(),
                times.deviation() / times.mean(),
                times.min(),
                times.max());
    }

    static ViewAnswer warmup(Trace trace, Query query) {
        return each(trace, Warmup.class, Variability::warmup, Warmup::costNanos);
    }

    /** Measures warm-up against the median of the last quarter. It ends at the first call that is near that median,
     * if at least half of the calls just after it are too.
     */
    static Warmup warmup(Series group) {
        List<TracedCall> calls = group.all();
        int size = calls.size();
        double steady = group.times(calls.subList(size - size / 4, size)).median();
        int[] settledBefore = new int[size + 1];
        for (int i = 0; i < size; i++) {
            settledBefore[i + 1] = settledBefore[i] + (group.scaledNanos(calls.get(i)) <= SETTLED * steady ? 1 : 0);
        }
        int window = Math.max(5, size / 100);
        long early = 0;
        double cost = 0;
        for (int i = 0; i < size; i++) {
            int end = Math.min(size, i + window);
            if (settledBefore[i + 1] > settledBefore[i] && 2 * (settledBefore[end] - settledBefore[i]) >= end - i) {
                break;
            }
            early += calls.get(i).weight();
            cost += Math.max(0, group.excessNanos(calls.get(i), steady))
                    * calls.get(i).weight();
        }
        return new Warmup(
                group.family(),
                group.shape(),
                group.calls.count(),
                early,
                Math.round(group.scaledNanos(calls.getFirst())),
                steady,
                cost);
    }
}
