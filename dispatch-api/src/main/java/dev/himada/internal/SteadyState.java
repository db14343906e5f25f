package dev.himada.internal;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Lets a race tell kernels that it wants to time them as they will run in the end. A kernel that starts on a route which
 * is quick to set up, and moves to a faster one after many calls, then moves at once.
 */
public final class SteadyState {
    private static final Set<Thread> RACING = ConcurrentHashMap.newKeySet();

    private SteadyState() {}

    /** Runs a race on this thread. */
    public static <T> T during(Supplier<T> race) {
        RACING.add(Thread.currentThread());
        try {
            return race.get();
        } finally {
            RACING.remove(Thread.currentThread());
        }
    }

    /** Returns whether this thread is running a race. */
    public static boolean wanted() {
        return !RACING.isEmpty() && RACING.contains(Thread.currentThread());
    }

    /** Runs a part of a race whose calls are too long to feel their route, and too few to get a new one compiled. */
    public static <T> T except(Supplier<T> part) {
        boolean racing = RACING.remove(Thread.currentThread());
        try {
            return part.get();
        } finally {
            if (racing) {
                RACING.add(Thread.currentThread());
            }
        }
    }
}
