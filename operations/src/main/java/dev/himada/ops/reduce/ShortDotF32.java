// Twins: f64
package dev.himada.ops.reduce;

/**
 * The dot product of very short arrays, in a static method that the engine can inline into its caller. At this length
 * the dispatch table would cost as much as the arithmetic.
 *
 * @param longer takes over beyond {@link #LONGEST}
 */
public record ShortDotF32(Reduction<Object> longer) implements Reduction<Object> {
    /** The longest arrays that it serves, which is also the limit of the first bucket. */
    public static final int LONGEST = 16;

    /** Returns the dot product of {@code n} elements. Four sums let the additions overlap. */
    public static float dot(float[] a, int aOffset, float[] b, int bOffset, int n) {
        float s0 = 0;
        float s1 = 0;
        float s2 = 0;
        float s3 = 0;
        // At these lengths, the loops that the JIT puts before and after an unrolled one would take most of the time.
        int i = 0;
        if (n >= 8) {
            s0 = pair(a, aOffset, b, bOffset);
            s1 = pair(a, aOffset + 2, b, bOffset + 2);
            s2 = pair(a, aOffset + 4, b, bOffset + 4);
            s3 = pair(a, aOffset + 6, b, bOffset + 6);
            i = 8;
        }
        if (n == LONGEST) {
            s0 += pair(a, aOffset + 8, b, bOffset + 8);
            s1 += pair(a, aOffset + 10, b, bOffset + 10);
            s2 += pair(a, aOffset + 12, b, bOffset + 12);
            s3 += pair(a, aOffset + 14, b, bOffset + 14);
        }
        if ((n & 4) != 0) {
            s0 += pair(a, aOffset + i, b, bOffset + i);
            s1 += pair(a, aOffset + i + 2, b, bOffset + i + 2);
            i += 4;
        }
        if ((n & 2) != 0) {
            s2 += pair(a, aOffset + i, b, bOffset + i);
            i += 2;
        }
        if ((n & 1) != 0) {
            s3 += a[aOffset + i] * b[bOffset + i];
        }
        // Adding 0 turns a sum of −0 into the +0 that the other kernels give.
        return (s0 + s1) + (s2 + s3) + 0;
    }

    private static float pair(float[] a, int i, float[] b, int j) {
        return a[i] * b[j] + a[i + 1] * b[j + 1];
    }

    @Override
    public double reduce(Object a, long aOffset, Object b, long bOffset, long n) {
        return n <= LONGEST
                ? dot((float[]) a, (int) aOffset, (float[]) b, (int) bOffset, (int) n)
                : longer.reduce(a, aOffset, b, bOffset, n);
    }
}
