package dev.himada.analysis.view;

import dev.himada.analysis.trace.Call;
import dev.himada.analysis.trace.Trace;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Views that cut a trace's time into windows. */
final class Windows {
    private static final int COLUMNS = 72;
    private static final String SYMBOLS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

    record Busiest(long startNanos, long windowNanos, double busyNanos, double meanLanes) {}

    record Part(String kernel, long calls, double totalNanos, double share) {}

    record Strip(String lane, String picture) {}

    record Symbol(String symbol, String kernel) {}

    record Scale(long startNanos, long endNanos, double columnNanos) {}

    private Windows() {}

    /** Returns the time that a call, with those that it stands for, spent in a window. */
    private static double inside(Call call, double from, double to, long base) {
        double overlap = Math.min((double) (call.end() - base), to) - Math.max((double) (call.start() - base), from);
        return overlap > 0 ? call.cost() * overlap / call.wall() : 0;
    }

    /** The busiest window starts where a call starts or ends where one ends, so a sweep over those finds it. */
    static Answer hotspot(Trace trace, Query query) {
        List<Call> calls = trace.calls();
        long width = query.windowNanos > 0 ? query.windowNanos : Math.max(1, trace.busySpan() / 100);
        long base = calls.isEmpty() ? trace.origin() : calls.getFirst().start();
        long[] candidates = LongStream.concat(
                        calls.stream().mapToLong(Call::start),
                        calls.stream().mapToLong(call -> Math.max(base, call.end() - width)))
                .sorted()
                .toArray();
        List<Call> byEnd =
                calls.stream().sorted(Comparator.comparingLong(Call::end)).toList();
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

    private static Answer window(Trace trace, long start, long width) {
        ToDoubleFunction<Call> share = call -> inside(call, 0, (double) width, start);
        List<Call> calls = trace.calls().stream()
                .filter(call -> share.applyAsDouble(call) > 0)
                .toList();
        double busy = calls.stream().mapToDouble(share).sum();
        Stream<Part> parts = Calls.rows(calls, call -> call.kernel().family(), (family, group) -> {
            double nanos = group.all.stream().mapToDouble(share).sum();
            return new Part(family, group.count(), nanos, nanos / busy);
        });
        return Answer.of(
                Section.of(
                        "window",
                        Busiest.class,
                        List.of(new Busiest(start - trace.origin(), width, busy, busy / width))),
                Section.ranked("kernels", Part.class, parts, Part::totalNanos));
    }

    /** The time spent in kernels up to a moment, for moments that never go back. */
    private static final class Load {
        final List<Call> byStart;
        final List<Call> byEnd;
        int started;
        int ended;
        long now;
        double rate;
        double total;

        Load(List<Call> byStart, List<Call> byEnd) {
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
                Call call = start <= end ? byStart.get(started++) : byEnd.get(ended++);
                rate += (start <= end ? 1 : -1) * call.cost() / Math.max(1, call.wall());
            }
        }
    }

    static Answer timeline(Trace trace, Query query) {
        List<String> families = Calls.by(trace.calls(), call -> call.kernel().family()).entrySet().stream()
                .sorted(Comparator.comparingDouble(one -> -one.getValue().nanos()))
                .map(Map.Entry::getKey)
                .limit(SYMBOLS.length())
                .toList();
        long base = trace.calls().isEmpty()
                ? trace.origin()
                : trace.calls().getFirst().start();
        double column = (double) Math.max(1, trace.busySpan()) / COLUMNS;
        List<Calls> lanes = Calls.by(trace.calls(), Call::lane).values().stream()
                .sorted(Comparator.comparingDouble(Calls::nanos).reversed())
                .toList();
        List<Strip> strips = lanes.stream()
                .limit(query.limit)
                .map(lane -> new Strip(lane.all.getFirst().lane().label(), picture(lane.all, families, base, column)))
                .toList();
        List<Symbol> legend = IntStream.range(0, families.size())
                .mapToObj(i -> new Symbol(SYMBOLS.substring(i, i + 1), families.get(i)))
                .toList();
        Scale scale = new Scale(base - trace.origin(), base - trace.origin() + trace.busySpan(), column);
        return Answer.of(
                        new Section("lanes", Strip.class, strips, lanes.size()),
                        Section.of("legend", Symbol.class, legend),
                        Section.of("scale", Scale.class, List.of(scale)))
                .noting(
                        "A letter is the kernel that took most of its column: a capital if the lane was busy for half of it.");
    }

    private static String picture(List<Call> calls, List<String> families, long base, double column) {
        double[][] nanos = new double[COLUMNS][SYMBOLS.length() + 1];
        for (Call call : calls) {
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
