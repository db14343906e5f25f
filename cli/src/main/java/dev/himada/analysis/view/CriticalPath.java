package dev.himada.analysis.view;

import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.Section;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.trace.TracedCall;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Finds the longest chain of calls that each began after the previous one ended. More threads cannot shorten it. */
final class CriticalPath {
    record Totals(long wallNanos, long pathNanos, double pathShare, long calls, long lanes) {}

    private CriticalPath() {}

    static ViewAnswer answer(Trace trace, Query query) {
        List<TracedCall> path = longestChain(trace.calls()).stream()
                .map(call -> new TracedCall(
                        call.start(), call.end(), call.wall(), 1, call.kernel(), call.track(), call.within(), null))
                .toList();
        long nanos = path.stream().mapToLong(TracedCall::wall).sum();
        long lanes = path.stream().map(TracedCall::track).distinct().count();
        Totals totals = new Totals(trace.busySpan(), nanos, (double) nanos / trace.busySpan(), path.size(), lanes);
        return ViewAnswer.of(Section.of("path", Totals.class, List.of(totals)), Costs.kernels(path))
                .noting(
                        "A trace has no dependencies, so any call is taken to depend on those that ended before it began.");
    }

    /** Weighted interval scheduling: in the order of their ends, each call extends the best chain that precedes it. */
    private static List<TracedCall> longestChain(List<TracedCall> calls) {
        List<TracedCall> byEnd =
                calls.stream().sorted(Comparator.comparingLong(TracedCall::end)).toList();
        long[] best = new long[byEnd.size() + 1];
        int[] preceding = new int[byEnd.size()];
        for (int i = 0; i < byEnd.size(); i++) {
            preceding[i] = endedBy(byEnd, i, byEnd.get(i).start());
            best[i + 1] = Math.max(best[i], best[preceding[i]] + byEnd.get(i).wall());
        }
        List<TracedCall> chain = new ArrayList<>();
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
    private static int endedBy(List<TracedCall> byEnd, int count, long time) {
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
