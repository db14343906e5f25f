package dev.himada.dispatch;

import dev.himada.call.MeteredKernel;
import dev.himada.internal.Shape;
import dev.himada.internal.waiting.PollingLock;
import dev.himada.policy.Account;
import dev.himada.policy.Timing;
import org.jspecify.annotations.Nullable;

/** Adds up the calls of one bucket, over all the metered kernels that it has had. The table's lock guards it. */
public final class BucketStats {
    /** Calls, their estimated time, and the shape of a recent one. */
    public record Total(long calls, double nanos, Shape shape) {}

    private final Bucket<?> bucket;
    private Total earlier;
    private Savings savings;
    private @Nullable MeteredKernel<?> current;

    /** What the current metered kernel had counted when it took over, or at the last reset. */
    private MeteredKernel.Count start = MeteredKernel.Count.NONE;

    BucketStats(Bucket<?> bucket, Shape shape) {
        this.bucket = bucket;
        this.savings = new Savings(bucket);
        this.earlier = new Total(0, 0, shape);
    }

    /** Notes the shape of a call that was not timed. The lock must be held. */
    void saw(Shape shape) {
        earlier = new Total(earlier.calls, earlier.nanos, shape);
    }

    /** Adds the previous metered kernel's calls to the totals, and starts on those of the next. The lock must be held. */
    void follow(MeteredKernel<?> next) {
        if (next != current) {
            carryOver();
            current = next;
            start = next.count();
        }
    }

    private void carryOver() {
        Total now = total();
        if (current != null) {
            savings.add(current.subject.variant(), now.calls - earlier.calls, now.nanos - earlier.nanos);
            start = current.count();
        }
        earlier = now;
    }

    /** Values the calls so far by the timings that a race is about to replace. */
    void settle() {
        PollingLock lock = bucket.router.table.lock;
        lock.lock();
        try {
            if (current != null && bucket.measurement() != null) {
                carryOver();
                savings.settle(false);
            }
        } finally {
            lock.unlock();
        }
    }

    void tuned(double nanos, boolean raced) {
        PollingLock lock = bucket.router.table.lock;
        lock.lock();
        try {
            savings.tuned(nanos, raced);
        } finally {
            lock.unlock();
        }
    }

    Account account() {
        PollingLock lock = bucket.router.table.lock;
        lock.lock();
        try {
            Total now = total();
            Savings all = savings.copy();
            if (current != null) {
                all.add(current.subject.variant(), now.calls - earlier.calls, now.nanos - earlier.nanos);
            }
            return all.close(now);
        } finally {
            lock.unlock();
        }
    }

    void reset() {
        PollingLock lock = bucket.router.table.lock;
        lock.lock();
        try {
            earlier = new Total(0, 0, total().shape);
            savings = new Savings(bucket);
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
