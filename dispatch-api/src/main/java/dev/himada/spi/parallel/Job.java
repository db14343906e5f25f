package dev.himada.spi.parallel;

import org.jspecify.annotations.Nullable;

/** A call that has been cut into parts which any threads may run, in any order. Jobs are pooled and reused. */
public abstract class Job {
    final Counter next = Counter.zero();

    /** The workers that have been offered this job and have not yet let go of it. */
    final Counter helpers = Counter.zero();

    int parts;
    volatile @Nullable Throwable failure;

    protected abstract void run(int part);

    /** Runs the next part that nobody has taken. Returns false if there is none, or one has failed. */
    final boolean step() {
        int part = next.add(1);
        if (part >= parts || failure != null) {
            return false;
        }
        try {
            run(part);
        } catch (Throwable e) {
            failure = e;
        }
        return true;
    }
}
