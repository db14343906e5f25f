package dev.himada.spi.encoding;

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

    /** Returns the greatest magnitude, or NaN if there is one. The bits of magnitudes order as they do. */
    public static float peak(float[] values, int from, int count) {
        int bits = 0;
        for (int i = from; i < from + count; i++) {
            bits = Math.max(bits, Float.floatToRawIntBits(values[i]) & Integer.MAX_VALUE);
        }
        return Float.intBitsToFloat(bits);
    }

    /** Writes codes from −levels to levels at the same indices, and returns their scale. It is NaN if a value is not finite. */
    public static float toCodes(float[] values, int from, int count, int levels, byte[] codes) {
        return toCodes(values, from, count, peak(values, from, count), levels, codes);
    }

    /**
     * Rounds activations to bytes. The sum of each two neighbours counts towards the peak, so that their codes add up to at most
     * 128. The multiply-add of bytes on x86 then cannot saturate, whatever the weights.
     */
    static float toPairedCodes(float[] values, int from, int count, byte[] codes) {
        float peak = peak(values, from, count);
        for (int i = from + 1; i < from + count; i += 2) {
            peak = Math.max(peak, Math.abs(values[i - 1] + values[i]));
        }
        return toCodes(values, from, count, peak, 127, codes);
    }

    private static float toCodes(float[] values, int from, int count, float peak, int levels, byte[] codes) {
        if (!Float.isFinite(peak)) {
            Arrays.fill(codes, from, from + count, (byte) 0);
            return Float.NaN;
        }
        // The reciprocal of a tiny peak would overflow.
        float boost = peak < 0x1p-64f ? 0x1p64f : 1;
        float factor = peak > 0 ? levels / (peak * boost) : 0;
        for (int i = from; i < from + count; i++) {
            codes[i] = (byte) Float.floatToRawIntBits(values[i] * boost * factor + ROUNDER);
        }
        return peak / levels;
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

    /** Returns the L2 norm of some codes. */
    public static double length(byte[] codes, int count) {
        int squares = 0;
        for (int i = 0; i < count; i++) {
            squares += codes[i] * codes[i];
        }
        return Math.sqrt(squares);
    }
}
