package dev.himada.internal;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Tells native kernels that a race is timing them. A kernel is called through JNI at first, and through a faster
 * downcall only after many calls. A race must time what a long-running program will get, so during one the kernel
 * switches at once.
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

    /**
     * Runs a part of a race without that switch. This suits long calls, to which JNI adds little, and which are too few
     * to get a downcall compiled.
     */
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
