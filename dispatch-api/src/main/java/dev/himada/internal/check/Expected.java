package dev.himada.internal.check;

/**
 * The results that are right for one output.
 *
 * @param value the reference
 * @param low what the reference lost in rounding to a double
 * @param error the greatest distance allowed; negative if the very bits are required
 */
public record Expected(double value, double low, double error) {
    /** For a result that the contract leaves open. */
    public static final Expected ANYTHING = new Expected(0, 0, Double.POSITIVE_INFINITY);

    /** Requires these bits, or any NaN for a NaN. */
    public static Expected exactly(double value) {
        return new Expected(value, 0, -1);
    }

    /** Requires a finite result within {@code error}. The zeros count as equal. */
    public static Expected near(double value, double error) {
        return new Expected(value, 0, error);
    }

    /** Returns what is right for {@code Math.max(result, 0)}. */
    public Expected rectified() {
        if (error < 0) {
            return exactly(Math.max(value, 0));
        }
        return value + error <= 0 ? exactly(0) : this;
    }

    /** Returns whether there is only one right number. */
    public boolean exact() {
        return error <= 0;
    }

    public boolean accepts(double actual) {
        if (error < 0) {
            return Double.doubleToLongBits(actual) == Double.doubleToLongBits(value);
        }
        return Math.abs((actual - value) - low) <= error || error == Double.POSITIVE_INFINITY;
    }

    @Override
    public String toString() {
        return error > 0 ? value + " within " + error : "exactly " + value;
    }
}
