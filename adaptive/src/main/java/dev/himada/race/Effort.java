package dev.himada.race;

/** How long a race may take. More rounds see through more noise. */
public enum Effort {
    QUICK(7, 100_000, 60),
    NORMAL(15, 200_000, 500),
    THOROUGH(41, 1_000_000, 4_000);

    /** The most rounds. */
    final int rounds;

    /** The length of one sample: long enough to hide the clock's cost, short enough to dodge the scheduler. */
    final long sampleNanos;

    /** The time after which only the minimum of rounds is run. */
    final long budgetNanos;

    Effort(int rounds, long sampleNanos, long budgetMillis) {
        this.rounds = rounds;
        this.sampleNanos = sampleNanos;
        this.budgetNanos = budgetMillis * 1_000_000;
    }
}
