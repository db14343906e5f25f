// Twins: f64
package dev.himada.ops.math;

/** The steps that a formula may use beside arithmetic. Each back end has its own form of them. */
public final class PrimitivesF32 {
    private PrimitivesF32() {}

    /** Returns a·b + c. Native and GPU kernels round once instead of twice, except in deterministic mode. */
    public static float multiplyAdd(float a, float b, float c) {
        return a * b + c;
    }

    /** Evaluates a polynomial of at least two terms, highest power first, by Horner's rule. */
    public static float polynomial(float[] terms, float x) {
        float sum = terms[0];
        for (int i = 1; i < terms.length; i++) {
            sum = multiplyAdd(sum, x, terms[i]);
        }
        return sum;
    }

    /** Returns the lesser of x and a limit that is neither NaN nor zero. A NaN stays a NaN. */
    public static float atMost(float x, float limit) {
        return Math.min(x, limit);
    }

    /** Returns the greater of x and a limit that is neither NaN nor zero. A NaN stays a NaN. */
    public static float atLeast(float x, float limit) {
        return Math.max(x, limit);
    }

    /** Selects by the sign of a test. Where the test is −0 or NaN, a back end may return either value. */
    public static float ifNegative(float test, float negative, float otherwise) {
        return test < 0 ? negative : otherwise;
    }

    /** Selects by whether x is below a limit. A NaN is not. */
    public static float ifBelow(float x, float limit, float below, float otherwise) {
        return x < limit ? below : otherwise;
    }
}
