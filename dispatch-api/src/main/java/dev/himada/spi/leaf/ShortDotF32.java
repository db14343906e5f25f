package dev.himada.spi.leaf;

import dev.himada.spi.kernel.Reduction;

/**
 * The dot product of very short arrays, in a static method that the engine can inline into its caller. At this length
 * the dispatch table would cost as much as the arithmetic.
 *
 * @param longer takes over beyond {@link #LONGEST}
 */
public record ShortDotF32(Reduction<Object> longer) implements Reduction<Object> {
    /** The longest arrays that it serves, which is also the limit of the first bucket. */
    public static final int LONGEST = 16;

    /** Returns the dot product of up to {@link #LONGEST} elements. Straight-line code spares it a loop's set-up. */
    public static float dot(float[] a, int i, float[] b, int j, int n) {
        if (n == LONGEST) {
            return (four(a, i, b, j) + four(a, i + 4, b, j + 4))
                    + (four(a, i + 8, b, j + 8) + four(a, i + 12, b, j + 12));
        }
        int done = n & 8;
        float sum = done == 0 ? 0 : four(a, i, b, j) + four(a, i + 4, b, j + 4);
        if ((n & 4) != 0) {
            sum += four(a, i + done, b, j + done);
        }
        for (done = n & -4; done < n; done++) {
            sum += a[i + done] * b[j + done];
        }
        return sum;
    }

    private static float four(float[] a, int i, float[] b, int j) {
        return (a[i] * b[j] + a[i + 1] * b[j + 1]) + (a[i + 2] * b[j + 2] + a[i + 3] * b[j + 3]);
    }

    @Override
    public double reduce(Object a, long aOffset, Object b, long bOffset, long n) {
        return n <= LONGEST
                ? dot((float[]) a, (int) aOffset, (float[]) b, (int) bOffset, (int) n)
                : longer.reduce(a, aOffset, b, bOffset, n);
    }
}
