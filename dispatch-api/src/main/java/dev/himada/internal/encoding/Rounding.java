package dev.himada.internal.encoding;

import dev.himada.api.Encoding;
import java.util.Arrays;

/** The rounding of floats to each encoding. The C kernels round activations by the very same steps. */
public final class Rounding {

    /** The greatest magnitude that an integer encoding takes, so that a scale times a sum of codes is finite. */
    private static final float GREATEST_SCALED = 0x1p100f;

    /** The greatest floats that do not round to infinity. */
    private static final float GREATEST_F16 = Math.nextDown(65_520f);

    private static final float GREATEST_BF16 = Float.intBitsToFloat(0x7F7F7FFF);

    /** Adding this to a small float leaves its nearest integer in the low bits. */
    private static final float ROUNDER = 0x1.8p23f;

    private Rounding() {}

    /** Returns the bits of the nearest bf16, ties to even. */
    public static short toBf16(float x) {
        int bits = Float.floatToRawIntBits(x);
        return (short) ((Float.isNaN(x) ? bits | 0x400000 : bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
    }

    public static float nearestBf16(float x) {
        return Float.intBitsToFloat(toBf16(x) << Short.SIZE);
    }

    /** Returns bits that order as magnitudes do, with NaN the greatest. */
    static int magnitudeBits(float x) {
        return Float.floatToRawIntBits(x) & Integer.MAX_VALUE;
    }

    /** Returns the greatest magnitude, or NaN if there is one. */
    public static float peak(float[] values, int from, int count) {
        float peak = 0;
        for (int i = from; i < from + count; i++) {
            peak = Math.max(peak, Math.abs(values[i]));
        }
        return peak;
    }

    /** Writes codes from −levels to levels at the same indices, and returns their scale. It is NaN if a value is not finite. */
    public static float toCodes(float[] values, int from, int count, int levels, byte[] codes) {
        float peak = peak(values, from, count);
        if (!Float.isFinite(peak)) {
            Arrays.fill(codes, from, from + count, (byte) 0);
            return Float.NaN;
        }
        float boost = boost(peak);
        float factor = factor(peak, levels);
        for (int i = from; i < from + count; i++) {
            codes[i] = (byte) Float.floatToRawIntBits(values[i] * boost * factor + ROUNDER);
        }
        return peak / levels;
    }

    /** Rounds a block of activations in place to what their bytes stand for, and leaves its {@link BlockOutliers} as they are. */
    static void roundActivations(float[] values, int from, int count, int block) {
        float peak = pairedPeak(values, from, count);
        if (!Float.isFinite(peak)) {
            Arrays.fill(values, from, from + count, Float.NaN);
        } else if (BlockOutliers.possible(values, from, count, block, peak)) {
            roundBelow(BlockOutliers.cut(values, from, count, block), from, values, from, count);
        } else {
            roundToBytes(values, from, count, peak);
        }
    }

    /** Sets aside the few values from {@code next} on that reach the cut, one in each frame, while it rounds the others. */
    private static void roundBelow(float cut, int next, float[] values, int from, int count) {
        for (int i = next; i < from + count; i++) {
            float outlier = values[i];
            if (Math.abs(outlier) >= cut) {
                values[i] = 0;
                roundBelow(cut, i + 1, values, from, count);
                values[i] = outlier;
                return;
            }
        }
        roundToBytes(values, from, count, pairedPeak(values, from, count));
    }

    private static void roundToBytes(float[] values, int from, int count, float peak) {
        float boost = boost(peak);
        float factor = factor(peak, 127);
        float scale = peak / 127;
        for (int i = from; i < from + count; i++) {
            values[i] = (values[i] * boost * factor + ROUNDER - ROUNDER) * scale;
        }
        for (int i = from; Float.isInfinite(scale * 127) && i < from + count; i++) {
            values[i] = Math.clamp(values[i], -Float.MAX_VALUE, Float.MAX_VALUE);
        }
    }

    /**
     * Returns a peak towards which the sum of each two neighbours counts too, so that their codes add up to at most 128. The
     * multiply-add of bytes on x86 then cannot saturate, whatever the weights.
     */
    private static float pairedPeak(float[] values, int from, int count) {
        int bits = count % 2 == 0 ? 0 : magnitudeBits(values[from + count - 1]);
        for (int i = from + 1; i < from + count; i += 2) {
            int single = Math.max(magnitudeBits(values[i - 1]), magnitudeBits(values[i]));
            bits = Math.max(bits, Math.max(single, magnitudeBits(values[i - 1] + values[i])));
        }
        return Float.intBitsToFloat(bits);
    }

    /** The reciprocal of a tiny peak would overflow, so values are multiplied by this first. */
    private static float boost(float peak) {
        return peak < 0x1p-64f ? 0x1p64f : 1;
    }

    private static float factor(float peak, int levels) {
        return peak > 0 ? levels / (peak * boost(peak)) : 0;
    }

    /** Writes 1 for each positive value and −1 for each other, and returns the mean magnitude. */
    static float toSigns(float[] values, int count, byte[] codes) {
        double sum = 0;
        for (int i = 0; i < count; i++) {
            int bits = Float.floatToRawIntBits(values[i]);
            codes[i] = (byte) ((-bits & ~bits) >>> 31 << 1);
            codes[i]--;
            sum += Math.abs(values[i]);
        }
        return (float) (sum / Math.max(1, count));
    }

    /** Returns the index of the first value that an encoding cannot hold, or −1. */
    static int firstBeyond(Encoding encoding, float[] values, int count) {
        float limit = limit(encoding);
        if (peak(values, 0, count) <= limit) {
            return -1;
        }
        int at = 0;
        while (Math.abs(values[at]) <= limit) {
            at++;
        }
        return at;
    }

    static IllegalArgumentException refusal(Encoding encoding, float value, long row, long col) {
        return new IllegalArgumentException("the element in row " + row + " and column " + col + " is " + value
                + ", but " + encoding + " holds only finite values up to "
                + (encoding == Encoding.F16 ? "65504" : limit(encoding)) + " in magnitude");
    }

    private static float limit(Encoding encoding) {
        return encoding == Encoding.F16 ? GREATEST_F16 : encoding == Encoding.BF16 ? GREATEST_BF16 : GREATEST_SCALED;
    }

    /** Returns a dot product in doubles, in which no product of floats leaves the range. */
    public static double dot(float[] a, float[] b, int count) {
        double first = 0;
        double second = 0;
        double third = 0;
        double fourth = 0;
        int i = 0;
        for (; i + 4 <= count; i += 4) {
            first += (double) a[i] * b[i];
            second += (double) a[i + 1] * b[i + 1];
            third += (double) a[i + 2] * b[i + 2];
            fourth += (double) a[i + 3] * b[i + 3];
        }
        for (; i < count; i++) {
            first += (double) a[i] * b[i];
        }
        return (first + second) + (third + fourth);
    }

    public static double norm(float[] values, int count) {
        return Math.sqrt(dot(values, values, count));
    }

    /**
     * Returns the scale at which codes have the right dot product with the values that they were rounded from, whose norm is given.
     * The nearest multiple of the codes is shorter, and would understate every likeness. This is the estimator of RaBitQ, by Gao
     * and Long.
     */
    public static double unbiasedScale(float[] values, double norm, byte[] codes, int count) {
        double even = 0;
        double odd = count % 2 == 0 ? 0 : (double) values[count - 1] * codes[count - 1];
        for (int i = 1; i < count; i += 2) {
            even += (double) values[i - 1] * codes[i - 1];
            odd += (double) values[i] * codes[i];
        }
        return norm == 0 ? 0 : norm * norm / (even + odd);
    }

    public static int sum(byte[] codes, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += codes[i];
        }
        return sum;
    }

    /** Returns the L2 norm of some codes. */
    public static double length(byte[] codes, int count) {
        int squares = 0;
        for (int i = 0; i < count; i++) {
            squares += codes[i] * codes[i];
        }
        return Math.sqrt(squares);
    }
}
