package dev.himada.analysis.view;

import dev.himada.analysis.trace.Timed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The union of some stretches of time. */
final class Intervals {
    record Interval(long start, long end) implements Timed {}

    /** Disjoint, and in order. */
    final List<Interval> merged = new ArrayList<>();

    private Intervals() {}

    static Intervals of(List<? extends Timed> stretches) {
        Intervals union = new Intervals();
        stretches.stream().sorted(Comparator.comparingLong(Timed::start)).forEach(union::append);
        return union;
    }

    private void append(Timed next) {
        if (merged.isEmpty() || next.start() > merged.getLast().end) {
            merged.add(new Interval(next.start(), next.end()));
        } else {
            Interval last = merged.removeLast();
            merged.add(new Interval(last.start, Math.max(last.end, next.end())));
        }
    }

    long length() {
        return merged.stream().mapToLong(Interval::wall).sum();
    }

    boolean overlaps(Timed other) {
        int found = Collections.binarySearch(
                merged, new Interval(other.end(), 0), Comparator.comparingLong(Interval::start));
        int lastStarted = (found < 0 ? -found - 1 : found) - 1;
        return lastStarted >= 0 && merged.get(lastStarted).end > other.start();
    }
}
