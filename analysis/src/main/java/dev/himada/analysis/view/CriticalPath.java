package dev.himada.analysis.view;

import dev.himada.analysis.trace.Call;
import dev.himada.analysis.trace.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The chain of calls, each begun after the last ended, that takes the most time: what more threads cannot shorten. */
final class CriticalPath {
    record Totals(long wallNanos, long pathNanos, double pathShare, long calls, long lanes) {}

    private CriticalPath() {}

    static Answer answer(Trace trace, Query query) {
        List<Call> path = longestChain(trace.calls()).stream()
                .map(call -> new Call(
                        call.start(), call.end(), call.wall(), 1, call.kernel(), call.lane(), call.within(), null))
                .toList();
        long nanos = path.stream().mapToLong(Call::wall).sum();
        long lanes = path.stream().map(Call::lane).distinct().count();
        Totals totals = new Totals(trace.busySpan(), nanos, (double) nanos / trace.busySpan(), path.size(), lanes);
        return Answer.of(Section.of("path", Totals.class, List.of(totals)), Costs.kernels(path))
                .noting(
                        "A trace has no dependencies, so any call is taken to depend on those that ended before it began.");
    }

    /** Weighted interval scheduling: in the order of their ends, each call extends the best chain that precedes it. */
    private static List<Call> longestChain(List<Call> calls) {
        List<Call> byEnd =
                calls.stream().sorted(Comparator.comparingLong(Call::end)).toList();
        long[] best = new long[byEnd.size() + 1];
        int[] preceding = new int[byEnd.size()];
        for (int i = 0; i < byEnd.size(); i++) {
            preceding[i] = endedBy(byEnd, i, byEnd.get(i).start());
            best[i + 1] = Math.max(best[i], best[preceding[i]] + byEnd.get(i).wall());
        }
        List<Call> chain = new ArrayList<>();
        for (int i = byEnd.size(); i > 0; ) {
            if (best[i] > best[i - 1]) {
                chain.add(byEnd.get(i - 1));
                i = preceding[i - 1];
            } else {
                i--;
            }
        }
        return chain.reversed();
    }

    /** Returns how many of the first {@code count} calls had ended by a time. */
    private static int endedBy(List<Call> byEnd, int count, long time) {
        int low = 0;
        for (int high = count; low < high; ) {
            int middle = (low + high) >>> 1;
            if (byEnd.get(middle).end() <= time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
