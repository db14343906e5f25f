package dev.himada.dispatch;

import dev.himada.call.MeteredKernel;
import dev.himada.internal.Shape;
import dev.himada.internal.waiting.PollingLock;
import dev.himada.policy.Account;
import dev.himada.policy.Timing;
import java.util.function.Supplier;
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
        addCurrent(savings, now);
        start = current == null ? start : current.count();
        earlier = now;
    }

    private void addCurrent(Savings to, Total now) {
        if (current != null) {
            to.add(current.subject.variant(), now.calls - earlier.calls, now.nanos - earlier.nanos);
        }
    }

    /** Values the calls so far by the timings that a race is about to replace. */
    void settle() {
        change(() -> {
            if (current != null && bucket.measurement() != null) {
                carryOver();
                savings.settle(false);
            }
        });
    }

    void tuned(double nanos, boolean raced) {
        change(() -> savings.tuned(nanos, raced));
    }

    Account account() {
        return locked(() -> {
            Total now = total();
            Savings all = savings.copy();
            addCurrent(all, now);
            return all.close(now);
        });
    }

    void reset() {
        change(() -> {
            earlier = new Total(0, 0, total().shape);
            savings = new Savings(bucket);
            start = current == null ? MeteredKernel.Count.NONE : current.count();
        });
    }

    Total read() {
        return locked(this::total);
    }

    private void change(Runnable action) {
        locked(() -> {
            action.run();
            return this;
        });
    }

    private <T> T locked(Supplier<T> action) {
        PollingLock lock = bucket.router.table.lock;
        lock.lock();
        try {
            return action.get();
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
