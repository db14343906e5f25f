package dev.himada.engine;

import dev.himada.call.Selection;
import dev.himada.policy.Timing;
import dev.himada.spi.Shape;
import org.jspecify.annotations.Nullable;

/** Adds up the calls of one route, over all the selections that it has had. */
final class Takings {
    /** Calls, their estimated time, and the shape of a recent one. */
    record Total(long calls, double nanos, Shape shape) {}

    private final Route<?> route;
    private Total closed;
    private @Nullable Selection<?> open;

    /** What the open selection had counted when its calls were last added to the closed total. */
    private Selection.Count settled = Selection.Count.NONE;

    Takings(Route<?> route, Shape shape) {
        this.route = route;
        this.closed = new Total(0, 0, shape);
    }

    /** Notes the shape of the bucket's first call, which may not be the one that it is raced at. */
    synchronized void firstCall(Shape shape) {
        closed = new Total(closed.calls, closed.nanos, shape);
    }

    /** Closes the count of the selection that ran until now. */
    synchronized void follow(Selection<?> next) {
        if (next != open) {
            closed = read();
            open = next;
            settled = Selection.Count.NONE;
        }
    }

    synchronized void reset() {
        closed = new Total(0, 0, read().shape);
        settled = open == null ? Selection.Count.NONE : open.count();
    }

    synchronized Total read() {
        Selection<?> selection = open;
        if (selection == null) {
            return closed;
        }
        Selection.Count now = selection.count();
        long calls = Math.max(0, now.calls() - settled.calls());
        long timed = now.timed() - settled.timed();
        Timing raced = route.timings.get(selection.subject.variant());
        double each = timed > 0
                ? (now.timedNanos() - settled.timedNanos()) / timed
                : raced != null ? raced.nanos() : now.timedNanos() / Math.max(1, now.timed());
        Shape latest = selection.latestShape();
        return new Total(
                closed.calls + calls,
                closed.nanos + calls * each,
                // Callers that write at once can leave the sides of different calls.
                latest != null && route.family.sizing().bucket(latest) == route.bucket ? latest : closed.shape);
    }
}
