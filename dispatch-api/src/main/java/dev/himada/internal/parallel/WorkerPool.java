package dev.himada.internal.parallel;

import dev.himada.internal.waiting.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The bounded pool on which large calls run. A caller always works on its own job, and recruits helpers only while the
 * callers and helpers together number fewer than the threads. So many callers do not oversubscribe the machine, and no
 * job waits for a busy, slow or closed pool.
 */
final class WorkerPool {
    private static final long NAP_NANOS = 20_000;

    private final Worker[] workers;
    private final Counter active = Counter.zero();
    private volatile long lastBriefCall = System.nanoTime() - Worker.SPIN_NANOS;
    private volatile boolean closed;
    private volatile boolean keepsIdleThreads = true;

    WorkerPool(int threads, @Nullable Executor executor) {
        workers = new Worker[threads - 1];
        for (int i = 0; i < workers.length; i++) {
            workers[i] = new Worker(this, executor, i + 1);
        }
    }

    private int threads() {
        return workers.length + 1;
    }

    List<Thread> started() {
        List<Thread> started = new ArrayList<>();
        for (Worker worker : workers) {
            Thread thread = worker.thread();
            if (thread != null) {
                started.add(thread);
            }
        }
        return started;
    }

    /** Works on a job with up to this many helpers, and returns when no thread is in it any more. */
    void run(Job job, int helpers) {
        active.add(1);
        try {
            recruit(job, helpers);
            job.work(0, this);
            dismiss(job);
        } finally {
            active.add(-1);
        }
    }

    /** Helpers are counted in one step, since those that have started compete for the counters' cache lines. */
    private void recruit(Job job, int wanted) {
        int vacant = closed ? 0 : active.addUpTo(wanted, threads());
        job.helpers.add(vacant);
        for (int i = 0; i < workers.length && vacant > 0; i++) {
            if (workers[i].offer(job)) {
                workers[i].signal();
                vacant--;
            }
        }
        release(job, vacant);
    }

    private void dismiss(Job job) {
        int revoked = 0;
        for (int i = 0, left = job.helpers.get(); i < workers.length && revoked < left; i++) {
            revoked += workers[i].revoke(job) ? 1 : 0;
        }
        release(job, revoked);
        for (long start = job.helpers.get() > 0 ? System.nanoTime() : 0; job.helpers.get() > 0; ) {
            long waited = System.nanoTime() - start;
            if (waited < Worker.SPIN_NANOS) {
                Worker.pause(waited);
            } else {
                LockSupport.parkNanos(NAP_NANOS);
            }
        }
    }

    void release(Job job, int helpers) {
        if (helpers > 0) {
            active.add(-helpers);
            job.helpers.add(-helpers);
        }
    }

    /** Takes note of a brief call, and returns whether the workers are asleep and should stay so, since the last one is long past. */
    boolean restsOn() {
        if (!workers[0].asleep()) {
            return false;
        }
        long last = lastBriefCall;
        lastBriefCall = System.nanoTime();
        return lastBriefCall - last > Worker.SPIN_NANOS;
    }

    /** Returns whether too many threads are at work. */
    boolean crowded() {
        return active.get() > threads();
    }

    /** Returns whether any job is running. */
    boolean busy() {
        return active.get() > 0;
    }

    boolean closed() {
        return closed;
    }

    boolean keepsIdleThreads() {
        return keepsIdleThreads;
    }

    void keepIdleThreads(boolean keep) {
        keepsIdleThreads = keep;
        for (int i = 0; !keep && i < workers.length; i++) {
            workers[i].wake();
        }
    }

    void close() {
        closed = true;
        for (Worker worker : workers) {
            Thread thread = worker.wake();
            if (thread != null) {
                Threads.join(thread);
            }
        }
    }
}
