package dev.himada.policy;

import java.util.Optional;

/** Decides when one bucket is measured again. It counts time in ticks and has no clock of its own. */
public final class RetuneSchedule {
    /** The ticks after a switch in which the bucket is left alone. */
    private static final int COOL_DOWN = 10;

    private static final int FIRST_BACK_OFF = 2;
    private static final int LONGEST_BACK_OFF = 1024;

    /** Drift that would put another variant ahead waits no longer than this. */
    private static final int URGENT_BACK_OFF = 8;

    /** A deposed winner is given another chance at least this often. */
    private static final int FORMER_WINNER_BACK_OFF = 64;

    /**
     * When to measure again.
     *
     * @param drift the slowdown that counts, as a fraction
     * @param samples the fewest samples that it is judged on
     * @param observations the samples after which the bucket is measured anyway
     */
    public record Limits(double drift, int samples, int observations) {}

    private final Limits limits;
    private DriftDetector drift;
    private long observations;
    private long lastTick = Integer.MIN_VALUE;
    private int backOff;
    private int coolDown;

    public RetuneSchedule(Limits limits) {
        this.limits = limits;
        this.drift = new DriftDetector(limits.samples(), Double.POSITIVE_INFINITY);
    }

    /** Starts on a new choice, whose calls should cost about what they did in the race. */
    public void follow(double racedCost) {
        drift = new DriftDetector(limits.samples(), racedCost);
    }

    /** Takes in {@code count} new samples, of which {@code costs} are the latest. */
    public void observe(int count, double... costs) {
        observations += count;
        drift.observe(costs);
    }

    /**
     * Returns why the bucket should be measured now, if it should. An idle bucket never is.
     *
     * @param lead how many times slower the chosen variant may become before another would beat it
     * @param formerWinnerFaster whether a deposed winner was once faster than the present one is
     */
    public Optional<String> due(long tick, double lead, boolean formerWinnerFaster) {
        long waited = tick - lastTick;
        if (waited < coolDown || observations < Math.min(limits.samples(), limits.observations())) {
            return Optional.empty();
        }
        double change = drift.change();
        if (change > limits.drift() && waited >= (1 + change > lead ? Math.min(backOff, URGENT_BACK_OFF) : backOff)) {
            return Optional.of("drift +" + Math.round(100 * change) + "%");
        }
        if (observations >= limits.observations() && waited >= backOff) {
            return Optional.of(observations + " observations");
        }
        return formerWinnerFaster && waited >= Math.min(backOff, FORMER_WINNER_BACK_OFF)
                ? Optional.of("second chance")
                : Optional.empty();
    }

    /** Returns whether a race for any other reason may be run now. */
    public boolean backOffElapsed(long tick) {
        return tick - lastTick >= Math.max(coolDown, Math.min(backOff, FORMER_WINNER_BACK_OFF));
    }

    /** Returns whether a race may be run now to see whether the data suits a variant. */
    public boolean dataCheckDue(long tick) {
        return tick - lastTick >= Math.min(backOff, URGENT_BACK_OFF);
    }

    /** Notes a measurement. Each that changes nothing doubles the wait for the next. */
    public void measured(long tick, boolean switched) {
        lastTick = tick;
        observations = 0;
        coolDown = switched ? COOL_DOWN : 0;
        backOff = switched ? COOL_DOWN : Math.clamp(2L * backOff, FIRST_BACK_OFF, LONGEST_BACK_OFF);
        drift.rebase();
    }
}
