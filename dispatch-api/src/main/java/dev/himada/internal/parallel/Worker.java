package dev.himada.internal.parallel;

import dev.himada.internal.waiting.Slot;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One of the helpers of a {@link WorkerPool}: a mailbox, and the thread or executor that empties it. */
final class Worker implements Runnable {
    /** Waking a parked thread takes tens of microseconds, so one that has just worked waits this long for more. */
    static final long SPIN_NANOS = 100_000;

    /** Jobs that come further apart than this are not a burst, and spinning after each would only waste a core. */
    private static final long BURST_NANOS = 1_000_000;

    /** The next job cannot come before the slowest thread ends this one, so until then the wait starts again, this often at most. */
    private static final int RENEWALS = 4;

    private static final long YIELD_NANOS = 10_000;

    private static final Object BUSY = new Object();

    /** Null when idle, the job on offer, or {@link #BUSY}. */
    private final Slot<Object> mailbox = Slot.empty();

    /** Whether the executor holds this worker. One that is slow to run it must not collect a queue of copies. */
    private final AtomicBoolean submitted = new AtomicBoolean();

    private final WorkerPool owner;
    private final @Nullable Executor executor;
    private final int number;
    private volatile @Nullable Thread thread;
    private volatile boolean parked;

    Worker(WorkerPool owner, @Nullable Executor executor, int number) {
        this.owner = owner;
        this.executor = executor;
        this.number = number;
    }

    /** Offers a job if this worker is idle. */
    boolean offer(Job job) {
        return mailbox.compareAndSet(null, job);
    }

    /** Returns whether an offer would have to wake or start its thread. Nothing is known of an executor's. */
    boolean asleep() {
        return executor == null && (parked || thread == null);
    }

    /** Takes back an offer that has not been taken up. */
    boolean revoke(Job job) {
        return mailbox.get() == job && mailbox.compareAndSet(job, null);
    }

    /** Makes sure that something will look in the mailbox. If nothing can, the caller does the work itself. */
    void signal() {
        try {
            if (executor != null) {
                if (submitted.compareAndSet(false, true)) {
                    executor.execute(this);
                }
            } else if (thread == null) {
                start();
            } else if (parked) {
                LockSupport.unpark(thread);
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            submitted.set(false);
        }
    }

    private synchronized void start() {
        if (thread == null && !owner.closed()) {
            Thread made = new Thread(null, this, "himada-worker-" + number, 0, false);
            made.setDaemon(true);
            made.setContextClassLoader(Worker.class.getClassLoader());
            made.start();
            thread = made;
        }
    }

    @Override
    public void run() {
        if (executor != null) {
            submitted.set(false);
            help();
            return;
        }
        long lastWork = System.nanoTime();
        boolean burst = true;
        int renewals = 0;
        while (!owner.closed()) {
            if (help()) {
                lastWork = System.nanoTime();
                renewals = RENEWALS;
            } else if (burst && System.nanoTime() - lastWork < SPIN_NANOS) {
                pause(System.nanoTime() - lastWork);
            } else if (burst && renewals > 0 && owner.busy()) {
                lastWork = System.nanoTime();
                renewals--;
            } else if (!owner.keepsIdleThreads()) {
                retire();
                return;
            } else {
                park();
                burst = System.nanoTime() - lastWork < BURST_NANOS;
                lastWork = System.nanoTime();
            }
        }
    }

    /** The scheduler may have put two threads of a call on one core, so one that has waited for a while lets the other run. */
    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on it.
    static void pause(long waitedNanos) {
        if (waitedNanos < YIELD_NANOS) {
            Thread.onSpinWait();
        } else {
            Thread.yield();
        }
    }

    private synchronized void retire() {
        thread = null;
    }

    private void park() {
        thread = Thread.currentThread();
        parked = true;
        Thread.interrupted();
        if (mailbox.get() == null && !owner.closed() && owner.keepsIdleThreads()) {
            LockSupport.park();
        }
        parked = false;
    }

    private boolean help() {
        if (!(mailbox.get() instanceof Job job) || !mailbox.compareAndSet(job, BUSY)) {
            return false;
        }
        job.work(number, owner);
        mailbox.clear();
        owner.release(job, 1);
        return true;
    }

    @Nullable
    Thread thread() {
        return thread;
    }

    /** Wakes the thread so that it sees what has changed in the pool, and returns it. */
    synchronized @Nullable Thread wake() {
        LockSupport.unpark(thread);
        return thread;
    }
}
