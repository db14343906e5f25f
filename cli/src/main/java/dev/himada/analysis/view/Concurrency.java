package dev.himada.analysis.view;

import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.Section;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.stats.CallGroup;
import dev.himada.analysis.stats.Intervals;
import dev.himada.analysis.trace.Timed;
import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.trace.TracedCall;
import dev.himada.analysis.trace.Track;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** How many threads and streams are in kernels at once, and when none is. */
final class Concurrency {
    record Level(int busyLanes, long totalNanos, double share) {}

    record Use(String lane, long busyNanos, double busyShare) {}

    record Gap(long startNanos, long durationNanos, String after, String before) {}

    private Concurrency() {}

    static ViewAnswer answer(Trace trace, Query query) {
        double span = (double) trace.busySpan();
        Map<Track, Intervals> lanes = new LinkedHashMap<>();
        CallGroup.by(trace.calls(), TracedCall::track)
                .forEach((lane, group) -> lanes.put(lane, Intervals.of(group.all)));
        return ViewAnswer.of(
                Section.of("overlap", Level.class, levels(lanes.values(), span)),
                Section.ranked(
                        "lanes",
                        Use.class,
                        lanes.entrySet().stream()
                                .map(lane -> new Use(
                                        lane.getKey().label(),
                                        lane.getValue().length(),
                                        lane.getValue().length() / span)),
                        Use::busyNanos),
                Section.ranked("gaps", Gap.class, gaps(trace).stream(), Gap::durationNanos));
    }

    private static List<Level> levels(Collection<Intervals> lanes, double span) {
        long[] starts = lanes.stream()
                .flatMap(lane -> lane.merged.stream())
                .mapToLong(Timed::start)
                .sorted()
                .toArray();
        long[] ends = lanes.stream()
                .flatMap(lane -> lane.merged.stream())
                .mapToLong(Timed::end)
                .sorted()
                .toArray();
        long[] nanos = new long[lanes.size() + 1];
        long now = starts.length == 0 ? 0 : starts[0];
        for (int started = 0, ended = 0; ended < ends.length; ) {
            int busy = started - ended;
            long next = started < starts.length && starts[started] <= ends[ended] ? starts[started++] : ends[ended++];
            nanos[Math.clamp(busy, 0, lanes.size())] += next - now;
            now = next;
        }
        return IntStream.range(0, nanos.length)
                .filter(busy -> nanos[busy] > 0)
                .mapToObj(busy -> new Level(busy, nanos[busy], nanos[busy] / span))
                .toList();
    }

    private static List<Gap> gaps(Trace trace) {
        List<Gap> gaps = new ArrayList<>();
        TracedCall latest = null;
        for (TracedCall call : trace.calls()) {
            if (latest != null && call.start() > latest.end()) {
                gaps.add(new Gap(
                        latest.end() - trace.origin(),
                        call.start() - latest.end(),
                        latest.kernel().family(),
                        call.kernel().family()));
            }
            latest = latest == null || call.end() > latest.end() ? call : latest;
        }
        return gaps;
    }
}
