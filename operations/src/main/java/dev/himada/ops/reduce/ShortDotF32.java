// Twins: f64
package dev.himada.ops.reduce;

/**
 * The dot product of very short arrays, in a static method that the engine can inline into its caller. At this length
 * the dispatch table would cost as much as the arithmetic.
 *
 * @param longer takes over beyond {@link #LONGEST}, and for slices
 */
public record ShortDotF32(Reduction<Object> longer) implements Reduction<Object> {
    /** The longest arrays that it serves, which is also the limit of the first bucket. */
    public static final int LONGEST = 16;

    /** Returns the dot product of the first {@code n} elements. */
    public static float dot(float[] a, float[] b, int n) {
        float sum = 0;
        for (int i = 0; i < n; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }

    @Override
    public double reduce(Object a, long aOffset, Object b, long bOffset, long n) {
        return n <= LONGEST && (aOffset | bOffset) == 0
                ? dot((float[]) a, (float[]) b, (int) n)
                : longer.reduce(a, aOffset, b, bOffset, n);
    }
}
