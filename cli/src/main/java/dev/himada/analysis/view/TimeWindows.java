package dev.himada.analysis.view;

import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.Section;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.stats.CallGroup;
import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.trace.TracedCall;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Views that cut a trace's time into windows. */
final class TimeWindows {
    private static final int COLUMNS = 72;
    private static final String SYMBOLS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

    record Busiest(long startNanos, long windowNanos, double busyNanos, double meanLanes) {}

    record Part(String kernel, long calls, double totalNanos, double share) {}

    record Strip(String lane, String picture) {}

    record Symbol(String symbol, String kernel) {}

    record Scale(long startNanos, long endNanos, double columnNanos) {}

    private TimeWindows() {}

    /** Returns the time that a call, with those that it stands for, spent in a window. */
    private static double inside(TracedCall call, double from, double to, long base) {
        double overlap = Math.min((double) (call.end() - base), to) - Math.max((double) (call.start() - base), from);
        return overlap > 0 ? call.cost() * overlap / call.wall() : 0;
    }

    /** The busiest window starts where a call starts or ends where one ends, so a sweep over those finds it. */
    static ViewAnswer hotspot(Trace trace, Query query) {
        List<TracedCall> calls = trace.calls();
        long width = query.windowNanos > 0 ? query.windowNanos : Math.max(1, trace.busySpan() / 100);
        long base = calls.isEmpty() ? trace.origin() : calls.getFirst().start();
        long[] candidates = LongStream.concat(
                        calls.stream().mapToLong(TracedCall::start),
                        calls.stream().mapToLong(call -> Math.max(base, call.end() - width)))
                .sorted()
                .toArray();
        List<TracedCall> byEnd =
                calls.stream().sorted(Comparator.comparingLong(TracedCall::end)).toList();
        Load before = new Load(calls, byEnd);
        Load after = new Load(calls, byEnd);
        long start = base;
        double most = -1;
        for (long candidate : candidates) {
            double busy = after.until(candidate + width) - before.until(candidate);
            if (busy > most + 0.5) {
                most = busy;
                start = candidate;
            }
        }
        return window(trace, start, width);
    }

    private static ViewAnswer window(Trace trace, long start, long width) {
        ToDoubleFunction<TracedCall> share = call -> inside(call, 0, (double) width, start);
        List<TracedCall> calls = trace.calls().stream()
                .filter(call -> share.applyAsDouble(call) > 0)
                .toList();
        double busy = calls.stream().mapToDouble(share).sum();
        Stream<Part> parts = CallGroup.rows(calls, call -> call.kernel().family(), (family, group) -> {
            double nanos = group.all.stream().mapToDouble(share).sum();
            return new Part(family, group.count(), nanos, nanos / busy);
        });
        return ViewAnswer.of(
                Section.of(
                        "window",
                        Busiest.class,
                        List.of(new Busiest(start - trace.origin(), width, busy, busy / width))),
                Section.ranked("kernels", Part.class, parts, Part::totalNanos));
    }

    /** The time spent in kernels up to a moment, for moments that never go back. */
    private static final class Load {
        final List<TracedCall> byStart;
        final List<TracedCall> byEnd;
        int started;
        int ended;
        long now;
        double rate;
        double total;

        Load(List<TracedCall> byStart, List<TracedCall> byEnd) {
            this.byStart = byStart;
            this.byEnd = byEnd;
        }

        double until(long time) {
            while (true) {
                long start = started < byStart.size() ? byStart.get(started).start() : Long.MAX_VALUE;
                long end = ended < byEnd.size() ? byEnd.get(ended).end() : Long.MAX_VALUE;
                long next = Math.min(time, Math.min(start, end));
                total += started == ended ? 0 : rate * (next - now);
                now = next;
                if (next == time) {
                    return total;
                }
                TracedCall call = start <= end ? byStart.get(started++) : byEnd.get(ended++);
                rate += (start <= end ? 1 : -1) * call.cost() / Math.max(1, call.wall());
            }
        }
    }

    static ViewAnswer timeline(Trace trace, Query query) {
        List<String> families = CallGroup.by(
                        trace.calls(), call -> call.kernel().family())
                .entrySet()
                .stream()
                .sorted(Comparator.comparingDouble(one -> -one.getValue().nanos()))
                .map(Map.Entry::getKey)
                .limit(SYMBOLS.length())
                .toList();
        long base = trace.calls().isEmpty()
                ? trace.origin()
                : trace.calls().getFirst().start();
        double column = (double) Math.max(1, trace.busySpan()) / COLUMNS;
        List<CallGroup> lanes = CallGroup.by(trace.calls(), TracedCall::track).values().stream()
                .sorted(Comparator.comparingDouble(CallGroup::nanos).reversed())
                .toList();
        List<Strip> strips = lanes.stream()
                .limit(query.limit)
                .map(lane -> new Strip(lane.all.getFirst().track().label(), picture(lane.all, families, base, column)))
                .toList();
        List<Symbol> legend = IntStream.range(0, families.size())
                .mapToObj(i -> new Symbol(SYMBOLS.substring(i, i + 1), families.get(i)))
                .toList();
        Scale scale = new Scale(base - trace.origin(), base - trace.origin() + trace.busySpan(), column);
        return ViewAnswer.of(
                        new Section("lanes", Strip.class, strips, lanes.size()),
                        Section.of("legend", Symbol.class, legend),
                        Section.of("scale", Scale.class, List.of(scale)))
                .noting(
                        "A letter is the kernel that took most of its column: a capital if the lane was busy for half of it.");
    }

    private static String picture(List<TracedCall> calls, List<String> families, long base, double column) {
        double[][] nanos = new double[COLUMNS][SYMBOLS.length() + 1];
        for (TracedCall call : calls) {
            int index = families.indexOf(call.kernel().family());
            for (int at = (int) ((call.start() - base) / column);
                    at < COLUMNS && at * column < call.end() - base;
                    at++) {
                nanos[at][index < 0 ? SYMBOLS.length() : index] += inside(call, at * column, (at + 1) * column, base);
            }
        }
        StringBuilder picture = new StringBuilder();
        for (double[] cell : nanos) {
            double busy = Arrays.stream(cell).sum();
            int most = IntStream.range(0, cell.length)
                    .reduce((a, b) -> cell[b] > cell[a] ? b : a)
                    .orElseThrow();
            char symbol = (SYMBOLS + "*").charAt(most);
            picture.append(busy == 0 ? '.' : busy >= column / 2 ? symbol : Character.toLowerCase(symbol));
        }
        return picture.toString();
    }
}
