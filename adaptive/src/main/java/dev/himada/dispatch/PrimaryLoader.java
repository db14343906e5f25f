package dev.himada.dispatch;

import dev.himada.backend.Backends;
import dev.himada.custom.CustomDescriptor;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.ops.formula.FormulaFamily;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides when callers stop running scalar code and open the primary back end themselves. They do so once their calls
 * have taken as long as loading would. A shorter program thus never loads it, and a longer one wastes at most about
 * that time on scalar code.
 */
final class PrimaryLoader {
    /** About what it costs to load and link the native kernels on a fast machine. */
    private static final long LOADING_NANOS = 50_000_000;

    /**
     * Once calls have taken this long, the tuning thread is woken to load the back end, so that callers may not have
     * to.
     */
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

    /** Opens the back end before a bucket's first call, if that call is long. A formula would load as much for its scalar steps. */
    void beforeFirstCall(Family<?> family, Shape shape) {
        if (family instanceof FormulaFamily
                || (family.flops(shape) >= LOADING_FLOPS && !(family instanceof CustomDescriptor))) {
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
     * If another thread is already loading, a platform thread waits, so as to leave it the processors. A virtual thread
     * goes on instead: its few carriers cannot starve the loader, and once parked it might wait long to be mounted
     * again.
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
