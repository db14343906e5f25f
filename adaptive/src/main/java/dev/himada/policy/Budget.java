package dev.himada.policy;

/** Keeps re-benchmarks to half a percent of the time, with a reserve so that the first sign of trouble is acted on. */
public final class Budget {
    private static final double SHARE = 0.005;
    private static final double RESERVE_NANOS = 1e9;

    private double balance = RESERVE_NANOS;

    public void earn(long elapsedNanos) {
        balance = Math.min(RESERVE_NANOS, balance + SHARE * elapsedNanos);
    }

    /** Pays for work already done. A debt must be earned back before the next. */
    public void spend(long nanos) {
        balance -= nanos;
    }

    public boolean available() {
        return balance > 0;
    }
}
