package dev.himada.internal.waiting;

/**
 * A reentrant lock with no queue. A monitor is handed to one of its waiters, and if that is a virtual thread which
 * others keep off the carriers, the engine's own thread can wait behind it for ever. Here each waiter tries for itself.
 */
public final class PollingLock {
    /** A virtual thread that parks may not be mounted again for long, so it spins for this long first. */
    private static final long VIRTUAL_SPIN_NANOS = 20_000_000;

    private static final long SHORTEST_PARK_NANOS = 20_000;
    private static final long LONGEST_PARK_NANOS = 10_000_000;

    private final Slot<Thread> owner = Slot.empty();
    private int holds;

    public boolean tryLock() {
        Thread thread = Thread.currentThread();
        Thread holder = owner.get();
        if (holder == thread || (holder == null && owner.compareAndSet(null, thread))) {
            holds++;
            return true;
        }
        return false;
    }

    /** Waits for the lock. An interrupt neither ends the wait nor is lost. */
    public void lock() {
        if (tryLock()) {
            return;
        }
        long start = System.nanoTime();
        while (!tryLock()) {
            long waited = System.nanoTime() - start;
            if (Thread.currentThread().isVirtual() && waited < VIRTUAL_SPIN_NANOS) {
                Thread.onSpinWait();
            } else {
                Threads.pause(Math.clamp(waited / 4, SHORTEST_PARK_NANOS, LONGEST_PARK_NANOS));
            }
        }
    }

    public void unlock() {
        if (--holds == 0) {
            owner.clear();
        }
    }
}
