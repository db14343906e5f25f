package dev.himada.internal.check;

/** Hashes of results. They are compared across runs and releases, so the mixing is fixed. */
public final class Hashes {
    private Hashes() {}

    public static long add(long hash, long bits) {
        // The rotation brings down the high bits, which are all that a widened float has.
        return Long.rotateLeft((hash + bits) * 0x9E3779B97F4A7C15L, 29);
    }

    /** Adds a number. All NaNs count as one value. */
    public static long addValue(long hash, double value) {
        return add(hash, Double.doubleToLongBits(value));
    }
}
