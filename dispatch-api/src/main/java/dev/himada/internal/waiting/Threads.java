package dev.himada.internal.waiting;

import java.util.concurrent.locks.LockSupport;

/** Ways to wait that keep a caller's interrupt. */
public final class Threads {
    private Threads() {}

    /** Parks for up to this long. An interrupt that is already pending neither ends the wait nor is lost. */
    public static void pause(long nanos) {
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(nanos);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Waits for a thread to end. An interrupt neither ends the wait nor is lost. */
    public static void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
