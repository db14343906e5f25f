package dev.himada.policy;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares the recent cost of one choice's calls with their cost when it was chosen. Medians keep outliers out. */
public final class DriftDetector {
    /** A change counts only beyond this many standard errors. */
    private static final double SIGNIFICANCE = 3;

    /** The standard error of a median is about this × the median deviation / √n. */
    private static final double ERROR_PER_DEVIATION = 1.86;

    /**
     * A program's calls miss caches that a race hits, so its first calls may cost this many times the raced time
     * without being drift.
     */
    private static final double LIVE_ALLOWANCE = 1.5;

    private final int minSamples;
    private final List<Double> recent = new ArrayList<>();
    private final double racedCost;
    private @Nullable Timing baseline;

    public DriftDetector(int minSamples, double racedCost) {
        this.minSamples = minSamples;
        this.racedCost = racedCost;
    }

    public void observe(double... costs) {
        for (double cost : costs) {
            recent.add(cost);
            if (recent.size() > 2 * minSamples) {
                recent.removeFirst();
            }
            if (baseline == null && recent.size() == minSamples) {
                Timing first = Timing.of(recent);
                if (first.nanos() > racedCost * LIVE_ALLOWANCE) {
                    baseline = new Timing(racedCost, 0, false);
                } else {
                    rebase();
                }
            }
        }
        // Callers speed up as the JIT compiles them, and a slowdown must be measured from their best.
        if (change() < 0) {
            rebase();
        }
    }

    /** Returns the relative change in cost, or 0 while there are too few samples or noise could explain it. */
    public double change() {
        if (baseline == null || recent.size() < minSamples) {
            return 0;
        }
        Timing now = Timing.of(recent);
        double change = now.nanos() / baseline.nanos() - 1;
        double error = ERROR_PER_DEVIATION
                * Math.hypot(baseline.spread() / Math.sqrt(minSamples), now.spread() / Math.sqrt(recent.size()));
        return Math.abs(Math.log1p(change)) > SIGNIFICANCE * error ? change : 0;
    }

    /** Accepts the recent cost as normal. */
    public void rebase() {
        if (recent.size() >= minSamples) {
            baseline = Timing.of(recent);
            recent.clear();
        }
    }
}
