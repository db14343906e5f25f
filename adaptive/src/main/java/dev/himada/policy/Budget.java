package dev.himada.policy;

/** The processor time that background work may take: a share of one core, which is saved up while it is not used. */
public final class Budget {
    /** The start of an engine's life, when most buckets are new and the share is larger. */
    public static final long EARLY_NANOS = 60_000_000_000L;

    private static final double EARLY_FACTOR = 12;

    /** The most that can be saved up. */
    private static final double RESERVE_NANOS = 1e9;

    /**
     * Work that costs more than this may start once this much is saved. No further work starts until the debt is paid
     * off.
     */
    private static final double ADVANCE_NANOS = 3e8;

    private final double share;
    private final boolean largerAtFirst;
    private double balance;
    private long age;

    public Budget(double share, boolean largerAtFirst) {
        this.share = share;
        this.largerAtFirst = largerAtFirst;
    }

    /** Earns the share of the time up to this age of the engine. Under a quota of less than a core, it is a share of that. */
    public void advanceTo(long ageNanos, double cores) {
        long early = Math.min(ageNanos, EARLY_NANOS) - Math.min(age, EARLY_NANOS);
        double earned = early * rate() + (ageNanos - age - early) * share;
        balance = Math.min(RESERVE_NANOS, balance + earned * Math.min(1, cores));
        age = ageNanos;
    }

    /** Returns the share of a core that is earned at present. */
    public double rate() {
        return largerAtFirst && early() ? Math.min(1, share * EARLY_FACTOR) : share;
    }

    public boolean early() {
        return age < EARLY_NANOS;
    }

    /** Pays for work, or takes back what was overpaid. */
    public void spend(double nanos) {
        balance -= nanos;
    }

    /** Returns whether work that is expected to cost this much may start. */
    public boolean affords(double nanos) {
        return balance > Math.min(nanos, ADVANCE_NANOS);
    }
}
