package dev.himada.analysis.stats;

import dev.himada.analysis.trace.Timed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The union of a set of time intervals. */
public final class Intervals {
    public record Interval(long start, long end) implements Timed {}

    /** Disjoint, and in order. */
    public final List<Interval> merged = new ArrayList<>();

    private Intervals() {}

    public static Intervals of(List<? extends Timed> stretches) {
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

    public long length() {
        return merged.stream().mapToLong(Interval::wall).sum();
    }

    public boolean overlaps(Timed other) {
        int found = Collections.binarySearch(
                merged, new Interval(other.end(), 0), Comparator.comparingLong(Interval::start));
        int lastStarted = (found < 0 ? -found - 1 : found) - 1;
        return lastStarted >= 0 && merged.get(lastStarted).end > other.start();
    }
}
