package dev.himada.race;

import com.sun.management.ThreadMXBean;
import dev.himada.store.Machine;
import java.lang.management.ManagementFactory;
import java.util.function.LongSupplier;

/**
 * Counts the bytes that this thread allocates. Vector API code boxes every vector until the optimising compiler has
 * compiled it, so this tells compiled code from a plateau on the way there, which timings alone cannot.
 */
final class Allocation {
    /** Whether this JVM has the compiler that removes short-lived objects. */
    static final boolean OPTIMISED_AWAY = Machine.optimises();

    private static final LongSupplier COUNTER = counter();

    private Allocation() {}

    /** Returns a running total, which never moves if the runtime cannot count. */
    static long bytes() {
        return COUNTER.getAsLong();
    }

    private static LongSupplier counter() {
        try {
            if (ManagementFactory.getThreadMXBean() instanceof ThreadMXBean threads
                    && threads.isThreadAllocatedMemorySupported()) {
                return threads::getCurrentThreadAllocatedBytes;
            }
        } catch (LinkageError e) {
            // The runtime lacks jdk.management. The vector back end needs it too, so nothing here needs the count.
        }
        return () -> 0;
    }
}
