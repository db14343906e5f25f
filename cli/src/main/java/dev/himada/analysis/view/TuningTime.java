package dev.himada.analysis.view;

import dev.himada.analysis.query.Accounts;
import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.Section;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.stats.CallGroup;
import dev.himada.analysis.stats.Series;
import dev.himada.analysis.stats.ShapeRange;
import dev.himada.analysis.trace.History;
import dev.himada.analysis.trace.Kernel;
import dev.himada.analysis.trace.KernelFilter;
import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.trace.TracedCall;
import dev.himada.policy.Account;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The time that it took to reach the best variants: calls on a fallback, and races. */
final class TuningTime {
    record Totals(
            long fallbackCalls,
            double fallbackNanos,
            double fallbackShare,
            double lostNanos,
            long races,
            long liveRaces,
            double tuningNanos) {}

    /** The successor is empty, and the lost time unknown, if no other variant took over within the trace. */
    record Fallback(
            String kernel,
            String bucket,
            String shape,
            String variant,
            long calls,
            double totalNanos,
            String successor,
            double lostNanos) {}

    /** A live race is not counted among the other races, and takes no time. */
    record Races(
            String kernel,
            String bucket,
            String shape,
            long races,
            long liveRaces,
            double totalNanos,
            String fastest) {}

    final List<Fallback> fallbacks;
    private final List<Races> races;
    private final double kernelNanos;
    private final boolean marksFallbacks;

    /** Takes the whole trace, since a filter that picks a fallback need not pick its successor. */
    TuningTime(Trace trace, KernelFilter filter) {
        List<TracedCall> calls =
                trace.calls().stream().filter(TracedCall::onHost).toList();
        marksFallbacks = calls.stream().allMatch(call -> call.kernel().hasBucket());
        kernelNanos = (filter.words().isEmpty() ? trace : trace.only(filter))
                .calls().stream().mapToDouble(TracedCall::cost).sum();
        fallbacks =
                CallGroup.by(
                                calls,
                                call -> List.of(
                                        call.kernel().family(), call.kernel().bucket()))
                        .values()
                        .stream()
                        .flatMap(bucket -> fallbacks(bucket, filter))
                        .toList();
        races = trace.history().races().stream()
                .filter(race -> filter.matches(race.family(), "")
                        || race.nanos().keySet().stream().anyMatch(variant -> filter.matches(race.family(), variant)))
                .collect(Collectors.groupingBy(
                        race -> List.of(race.family(), race.bucket()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(TuningTime::races)
                .toList();
    }

    static ViewAnswer answer(Trace trace, Query query) {
        if (trace.calls().isEmpty() && trace.history().races().isEmpty()) {
            return ViewAnswer.lacking(View.NO_CALLS);
        }
        TuningTime time = new TuningTime(trace, query.kernels);
        Map<List<String>, Account> accounts = new HashMap<>(trace.history().accounts());
        accounts.keySet().removeIf(key -> !query.kernels.matches(key.getFirst(), ""));
        return ViewAnswer.of(
                        Section.of("totals", Totals.class, List.of(time.totals())),
                        Section.ranked("fallbacks", Fallback.class, time.fallbacks.stream(), Fallback::totalNanos),
                        Section.ranked("races", Races.class, time.races.stream(), Races::totalNanos),
                        Accounts.section(accounts))
                .noting(accounts.isEmpty() ? List.of() : List.of(Accounts.NOTE))
                .noting(
                        time.marksFallbacks
                                ? "Lost time is what a fallback took beyond its successor's median for the same work."
                                : "This trace does not mark calls on a fallback. Record it again to see them.")
                .noting("Tuning time is that of races, without the checks of variants."
                        + " A live race runs on the program's own calls and adds none.");
    }

    Totals totals() {
        double nanos = marksFallbacks
                ? fallbacks.stream().mapToDouble(Fallback::totalNanos).sum()
                : Double.NaN;
        double lost = fallbacks.stream()
                .mapToDouble(Fallback::lostNanos)
                .filter(Double::isFinite)
                .reduce(Double::sum)
                .orElse(marksFallbacks && fallbacks.isEmpty() ? 0 : Double.NaN);
        return new Totals(
                fallbacks.stream().mapToLong(Fallback::calls).sum(),
                nanos,
                nanos / kernelNanos,
                lost,
                races.stream().mapToLong(Races::races).sum(),
                races.stream().mapToLong(Races::liveRaces).sum(),
                races.stream().mapToDouble(Races::totalNanos).sum());
    }

    private static Stream<Fallback> fallbacks(CallGroup bucket, KernelFilter filter) {
        List<TracedCall> calls = bucket.all.stream()
                .filter(call -> call.kernel().fallback() && filter.matches(call.kernel()))
                .toList();
        if (calls.isEmpty()) {
            return Stream.empty();
        }
        Series whole = new Series(bucket);
        return Series.split(calls, call -> call.kernel().variant()).stream().map(one -> fallback(one, whole));
    }

    private static Fallback fallback(Series fallback, Series bucket) {
        Kernel kernel = fallback.typical();
        long start = fallback.all().getFirst().start();
        List<TracedCall> later = bucket.all().stream()
                .filter(call -> call.start() > start)
                .filter(call ->
                        !call.kernel().fallback() || !call.kernel().variant().equals(kernel.variant()))
                .toList();
        String successor = later.isEmpty() ? "" : later.getFirst().kernel().variant();
        double lost = Double.NaN;
        if (!later.isEmpty()) {
            double median = bucket.times(later.stream()
                            .filter(call -> call.kernel().variant().equals(successor))
                            .toList())
                    .median();
            lost = Math.max(
                    0,
                    fallback.all().stream()
                            .mapToDouble(call -> bucket.excessNanos(call, median) * call.weight())
                            .sum());
        }
        return new Fallback(
                kernel.family(),
                kernel.bucket(),
                fallback.shape(),
                kernel.variant(),
                fallback.calls.count(),
                fallback.nanos(),
                successor,
                lost);
    }

    private static Races races(List<History.Race> races) {
        History.Race last = races.getLast();
        long live = races.stream().filter(History.Race::live).count();
        return new Races(
                last.family(),
                last.bucket(),
                ShapeRange.of(races.stream().map(History.Race::shape).distinct().toList()),
                races.size() - live,
                live,
                races.stream()
                        .filter(race -> !race.live())
                        .mapToDouble(History.Race::wall)
                        .sum(),
                last.nanos().isEmpty() ? "" : last.winner().getKey());
    }
}
