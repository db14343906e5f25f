package dev.himada.analysis.view;

import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.stats.Intervals;
import dev.himada.analysis.stats.OrderStatistics;
import dev.himada.analysis.stats.Series;
import dev.himada.analysis.trace.History;
import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.trace.TracedCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Finds the calls that took far longer than similar calls, and what else was happening at the time. */
final class Outliers {
    /** An outlier takes this many times the median, and a microsecond more. */
    private static final double FACTOR = 3;

    private static final double LEAST_EXCESS_NANOS = 1000;

    /** A call this near a change of its family's variant is put down to that. */
    private static final long NEAR_SWITCH_NANOS = 10_000_000;

    /** Outliers are early or late if this share of them is in the first or last fifth of the calls. */
    private static final double CLUSTERED = 0.7;

    record Row(
            String kernel,
            String shape,
            long calls,
            double medianNanos,
            double p90Nanos,
            double p99Nanos,
            long outliers,
            double excessNanos,
            String when,
            long inGc,
            long whileHot,
            long atSwitch,
            long inTuning) {}

    private final Intervals pauses;
    private final Intervals races;
    private final Intervals heat;
    private final Map<String, List<Intervals.Interval>> switches = new HashMap<>();

    Outliers(History history) {
        pauses = Intervals.of(history.pauses());
        races = Intervals.of(
                history.races().stream().filter(race -> !race.live()).toList());
        heat = Intervals.of(hotSpells(history.readings()));
        history.switches().stream()
                .filter(History.Switch::changed)
                .forEach(one -> switches.computeIfAbsent(one.family(), absent -> new ArrayList<>())
                        .add(near(one.time())));
    }

    private static Intervals.Interval near(long time) {
        return new Intervals.Interval(time - NEAR_SWITCH_NANOS, time + NEAR_SWITCH_NANOS);
    }

    /** Returns the times around each change of variant. Leaving a fallback logs no event, so the calls are searched too. */
    private Intervals switches(Series group) {
        List<Intervals.Interval> near = new ArrayList<>(switches.getOrDefault(group.family(), List.of()));
        for (int i = 1; i < group.all().size(); i++) {
            if (!group.all()
                    .get(i)
                    .kernel()
                    .variant()
                    .equals(group.all().get(i - 1).kernel().variant())) {
                near.add(near(group.all().get(i).start()));
            }
        }
        return Intervals.of(near);
    }

    /** Returns the hot periods. Each lasts from a hot reading until the same sensor's next reading. */
    private static List<Intervals.Interval> hotSpells(List<History.Reading> readings) {
        List<Intervals.Interval> spells = new ArrayList<>();
        Map<String, Long> next = new HashMap<>();
        for (History.Reading reading : readings.reversed()) {
            if (reading.pressure() > History.HOT) {
                spells.add(new Intervals.Interval(reading.time(), next.getOrDefault(reading.source(), Long.MAX_VALUE)));
            }
            next.put(reading.source(), reading.time());
        }
        return spells;
    }

    static ViewAnswer answer(Trace trace, Query query) {
        return Variability.each(trace, Row.class, new Outliers(trace.history())::row, Row::excessNanos);
    }

    private static List<Integer> find(Series group) {
        double median = group.times().median();
        double limit = Math.max(FACTOR * median, median + LEAST_EXCESS_NANOS);
        return IntStream.range(0, group.all().size())
                .filter(i -> group.scaledNanos(group.all().get(i)) > limit)
                .boxed()
                .toList();
    }

    /** Returns the time by which the outliers that met a collection exceeded the median. */
    double lostToGc(Series group) {
        return find(group).stream()
                .map(group.all()::get)
                .filter(pauses::overlaps)
                .mapToDouble(call -> group.excessNanos(call, group.times().median()))
                .sum();
    }

    private Row row(Series group) {
        OrderStatistics times = group.times();
        List<Integer> places = find(group);
        List<TracedCall> slow = places.stream().map(group.all()::get).toList();
        ToLongFunction<Intervals> during = intervals -> slow.stream()
                .filter(intervals::overlaps)
                .mapToLong(TracedCall::weight)
                .sum();
        return new Row(
                group.family(),
                group.shape(),
                group.calls.count(),
                times.median(),
                times.percentile(90),
                times.percentile(99),
                slow.stream().mapToLong(TracedCall::weight).sum(),
                slow.stream()
                        .mapToDouble(call -> group.excessNanos(call, times.median()) * call.weight())
                        .sum(),
                when(places, group.all().size()),
                during.applyAsLong(pauses),
                during.applyAsLong(heat),
                during.applyAsLong(switches(group)),
                during.applyAsLong(races));
    }

    private static String when(List<Integer> places, int calls) {
        if (places.isEmpty()) {
            return "none";
        }
        double most = CLUSTERED * places.size();
        if (places.stream().filter(place -> place < 0.2 * calls).count() >= most) {
            return "early";
        }
        return places.stream().filter(place -> place >= 0.8 * calls).count() >= most ? "late" : "spread";
    }
}
