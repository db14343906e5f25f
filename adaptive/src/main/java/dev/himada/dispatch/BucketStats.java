package dev.himada.dispatch;

import dev.himada.call.MeteredKernel;
import dev.himada.internal.Shape;
import dev.himada.internal.waiting.PollingLock;
import dev.himada.policy.Timing;
import org.jspecify.annotations.Nullable;

/** Adds up the calls of one bucket, over all the metered kernels that it has had. The table's lock guards it. */
public final class BucketStats {
    /** Calls, their estimated time, and the shape of a recent one. */
    public record Total(long calls, double nanos, Shape shape) {}

    private final Bucket<?> bucket;
    private Total earlier;
    private @Nullable MeteredKernel<?> current;

    /** What the current metered kernel had counted when it took over, or at the last reset. */
    private MeteredKernel.Count start = MeteredKernel.Count.NONE;

    BucketStats(Bucket<?> bucket, Shape shape) {
        this.bucket = bucket;
        this.earlier = new Total(0, 0, shape);
    }

    /** Notes the shape of a call that was not timed. The lock must be held. */
    void saw(Shape shape) {
        earlier = new Total(earlier.calls, earlier.nanos, shape);
    }

    /** Adds the previous metered kernel's calls to the totals, and starts on those of the next. The lock must be held. */
    void follow(MeteredKernel<?> next) {
        if (next != current) {
            earlier = total();
            current = next;
            start = next.count();
        }
    }

    void reset() {
        PollingLock lock = bucket.router.table.lock;
        lock.lock();
        try {
            earlier = new Total(0, 0, total().shape);
            start = current == null ? MeteredKernel.Count.NONE : current.count();
        } finally {
            lock.unlock();
        }
    }

    Total read() {
        PollingLock lock = bucket.router.table.lock;
        lock.lock();
        try {
            return total();
        } finally {
            lock.unlock();
        }
    }

    private Total total() {
        MeteredKernel<?> metered = current;
        if (metered == null) {
            return earlier;
        }
        MeteredKernel.Count now = metered.count();
        long calls = Math.max(0, now.calls() - start.calls());
        long timed = now.timed() - start.timed();
        Timing raced = bucket.timings().get(metered.subject.variant());
        double each = timed > 0
                ? (now.timedNanos() - start.timedNanos()) / timed
                : raced != null ? raced.nanos() : now.timedNanos() / Math.max(1, now.timed());
        Shape latest = metered.latestShape();
        return new Total(
                earlier.calls + calls,
                earlier.nanos + calls * each,
                // Callers write the shape unsynchronised, so its sides may come from different calls and lie outside
                // the bucket.
                latest != null && bucket.family.sizing().bucket(latest) == bucket.index ? latest : earlier.shape);
    }
}
