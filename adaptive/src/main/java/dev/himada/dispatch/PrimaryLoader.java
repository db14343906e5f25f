package dev.himada.dispatch;

import dev.himada.backend.Backends;
import dev.himada.custom.CustomDescriptor;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides when callers stop running scalar code and open the primary back end themselves. A program that ends sooner
 * than loading would never pays for it, and no other loses more than about the cost of loading again.
 */
final class PrimaryLoader {
    /** About what it costs to load and link the native kernels on a fast machine. */
    private static final long LOADING_NANOS = 50_000_000;

    /** Calls that have taken this long are worth the tuning thread's time, which may spare callers the loading. */
    private static final long NOTABLE_NANOS = 2_000_000;

    /** A first call with this much arithmetic takes as long as loading, in scalar code that is not compiled yet. */
    private static final double LOADING_FLOPS = 1e7;

    private final Backends backends;
    private final Router.Listener listener;
    private final AtomicLong waitedNanos = new AtomicLong();

    PrimaryLoader(Backends backends, Router.Listener listener) {
        this.backends = backends;
        this.listener = listener;
    }

    /** Opens the back end before a bucket's first call, if that call is long. */
    void beforeFirstCall(Family<?> family, Shape shape) {
        if (family.flops(shape) >= LOADING_FLOPS && !(family instanceof CustomDescriptor)) {
            open();
        }
    }

    /** Adds time that calls have spent on a fallback, and returns whether the back end has now been tried. */
    boolean waited(long nanos) {
        long total = waitedNanos.addAndGet(nanos);
        if (total >= LOADING_NANOS) {
            open();
        } else if (total >= NOTABLE_NANOS && total - nanos < NOTABLE_NANOS) {
            listener.wake();
        }
        return !backends.primaryPending();
    }

    /**
     * Callers that wait here leave the processors to the thread that is loading. Virtual threads do not wait: they are
     * too few at a time to starve it, and one that parks may not be mounted again for long.
     */
    private void open() {
        try {
            backends.openPrimary(!Thread.currentThread().isVirtual());
        } catch (OutOfMemoryError | StackOverflowError e) {
            // The call goes ahead on the fallback, and a later one tries again.
            waitedNanos.set(NOTABLE_NANOS);
        }
    }
}
