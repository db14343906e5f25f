package dev.himada.tune;

import java.util.function.LongSupplier;

/**
 * Tells when an engine has gone without calls for long enough to end its threads. The timeout doubles each time that it expires,
 * so that a program which calls now and then does not start them again and again.
 */
final class IdleTimeout {
    private static final long FIRST_NANOS = 2_500_000_000L;
    private static final long LONGEST_NANOS = 40_000_000_000L;

    private final LongSupplier calls;
    private long timeout = FIRST_NANOS;
    private long deadline;
    private long counted;

    /** Takes the running total of the engine's calls. */
    IdleTimeout(LongSupplier calls, long now) {
        this.calls = calls;
        restart(now);
    }

    void restart(long now) {
        deadline = now + timeout;
    }

    /** Returns the time at which {@link #expired} next looks at the calls. */
    long deadline() {
        return deadline;
    }

    boolean expired(long now) {
        if (now - deadline < 0) {
            return false;
        }
        boolean idle = !called();
        if (idle) {
            timeout = Math.min(2 * timeout, LONGEST_NANOS);
        }
        restart(now);
        return idle;
    }

    /** Returns whether there has been a call since the last look. */
    boolean called() {
        long before = counted;
        counted = calls.getAsLong();
        return counted != before;
    }
}
