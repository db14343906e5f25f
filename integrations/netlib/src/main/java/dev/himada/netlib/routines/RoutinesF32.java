// Twins: f64
package dev.himada.netlib.routines;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * BLAS routines on an engine. Each may decline a call, by returning false or NaN before it has written anything, and netlib then makes
 * it. They decline short calls, steps other than 1, a zero alpha, an output in an input's array, and whatever netlib must refuse.
 */
final class RoutinesF32 {
    /** Up to these sizes, netlib's inlined loops are done before a call of the engine has paid for itself. */
    private static final int LEAST_LENGTH = 2048;

    private static final int LEAST_MATRIX = 8192;
    private static final int LEAST_PRODUCTS = 2048;
    private static final int LEAST_TRIANGLE = 512;

    /** Netlib updates a triangle in scalar code, which its own Vector API axpy beats from this order. */
    private static final int LEAST_VECTORISED_TRIANGLE = 12;

    /** Netlib's routine of that name. */
    interface Axpy {
        void add(int n, float alpha, float[] x, int xAt, int xStep, float[] y, int yAt, int yStep);
    }

    private final Supplier<AdaptiveEngine> source;
    private final @Nullable Axpy vectorAxpy;
    private @Nullable AdaptiveEngine engine;

    /** Asks for the engine only when a call needs it. */
    RoutinesF32(Supplier<AdaptiveEngine> source, @Nullable Axpy vectorAxpy) {
        this.source = source;
        this.vectorAxpy = vectorAxpy;
    }

    private AdaptiveEngine engine() {
        AdaptiveEngine known = engine;
        if (known == null) {
            known = source.get();
            engine = known;
        }
        return known;
    }

    private static boolean holds(float @Nullable [] array, int offset, long length, int step) {
        return array != null && step == 1 && offset >= 0 && offset + length <= array.length;
    }

    private static boolean holdsMatrix(float[] array, int offset, int rows, int cols, int leading) {
        return rows > 0 && cols > 0 && leading >= rows && holds(array, offset, (cols - 1L) * leading + rows, 1);
    }

    /** Returns the transpose of a matrix that is stored column by column. */
    private static FloatMatrix columns(float[] array, int offset, int rows, int cols, int leading) {
        return FloatMatrix.of(Floats.of(array, offset, (cols - 1) * leading + rows), cols, rows, leading);
    }

    private static boolean isOneOf(@Nullable String option, String letters) {
        return option != null && option.length() == 1 && letters.contains(option);
    }

    float dot(int n, float[] x, int xAt, int xStep, float[] y, int yAt, int yStep) {
        return n >= LEAST_LENGTH && holds(x, xAt, n, xStep) && holds(y, yAt, n, yStep)
                ? engine().dot(Floats.of(x, xAt, n), Floats.of(y, yAt, n))
                : Float.NaN;
    }

    float nrm2(int n, float[] x, int xAt, int xStep) {
        return n >= LEAST_LENGTH && holds(x, xAt, n, xStep) ? engine().norm(Floats.of(x, xAt, n)) : Float.NaN;
    }

    boolean axpy(int n, float alpha, float[] x, int xAt, int xStep, float[] y, int yAt, int yStep) {
        if (n < LEAST_LENGTH || alpha == 0 || x == y || !holds(x, xAt, n, xStep) || !holds(y, yAt, n, yStep)) {
            return false;
        }
        engine().axpy(alpha, Floats.of(x, xAt, n), Floats.of(y, yAt, n));
        return true;
    }

    boolean scal(int n, float alpha, float[] x, int xAt, int xStep) {
        if (n < LEAST_LENGTH || alpha == 0 || !holds(x, xAt, n, xStep)) {
            return false;
        }
        Floats view = Floats.of(x, xAt, n);
        engine().scale(view, alpha, view);
        return true;
    }

    /** Only the transposed form, which is a dot product for each column, is faster than netlib's. */
    boolean gemv(
            String form,
            int m,
            int n,
            float alpha,
            float[] a,
            int aAt,
            int leading,
            float[] x,
            int xAt,
            int xStep,
            float beta,
            float[] y,
            int yAt,
            int yStep) {
        if ((long) m * n < LEAST_MATRIX || alpha == 0 || y == a || y == x || !isOneOf(form, "TtCc")) {
            return false;
        }
        if (!holdsMatrix(a, aAt, m, n, leading) || !holds(x, xAt, m, xStep) || !holds(y, yAt, n, yStep)) {
            return false;
        }
        engine().gemv(alpha, columns(a, aAt, m, n, leading), Floats.of(x, xAt, m), beta, Floats.of(y, yAt, n));
        return true;
    }

    boolean gemm(
            String aForm,
            String bForm,
            int m,
            int n,
            int k,
            float alpha,
            float[] a,
            int aAt,
            int aLeading,
            float[] b,
            int bAt,
            int bLeading,
            float beta,
            float[] c,
            int cAt,
            int cLeading) {
        if ((double) m * n * k < LEAST_PRODUCTS
                || alpha == 0
                || c == a
                || c == b
                || !holdsMatrix(c, cAt, m, n, cLeading)) {
            return false;
        }
        FloatMatrix left = transposed(bForm, b, bAt, k, n, bLeading);
        FloatMatrix right = transposed(aForm, a, aAt, m, k, aLeading);
        if (left == null || right == null) {
            return false;
        }
        engine().matmul(alpha, left, right, beta, columns(c, cAt, m, n, cLeading));
        return true;
    }

    /** Returns the transpose of a factor that has this shape once its form is applied, or null if the arguments are wrong. */
    private static @Nullable FloatMatrix transposed(
            String form, float[] array, int offset, int rows, int cols, int leading) {
        if (isOneOf(form, "Nn")) {
            return holdsMatrix(array, offset, rows, cols, leading) ? columns(array, offset, rows, cols, leading) : null;
        }
        return isOneOf(form, "TtCc") && holdsMatrix(array, offset, cols, rows, leading)
                ? columns(array, offset, cols, rows, leading).transpose()
                : null;
    }

    /** Netlib is as fast, but its Java code starts at the wrong element of an x that runs backwards. */
    boolean ger(
            int m,
            int n,
            float alpha,
            float[] x,
            int xAt,
            int xStep,
            float[] y,
            int yAt,
            int yStep,
            float[] a,
            int aAt,
            int leading) {
        if (xStep >= 0 || yStep == 0 || alpha == 0 || !holdsMatrix(a, aAt, m, n, leading)) {
            return false;
        }
        float[] column = gather(x, xAt, m, xStep);
        float[] row = gather(y, yAt, n, yStep);
        for (int j = 0; j < n; j++) {
            addColumn(alpha, row[j], column, 0, m, a, aAt + j * leading);
        }
        return true;
    }

    private static float[] gather(float[] array, int offset, int length, int step) {
        float[] gathered = new float[length];
        for (int i = 0; i < length; i++) {
            gathered[i] = array[offset + (step < 0 ? i - length + 1 : i) * step];
        }
        return gathered;
    }

    /** Netlib's Java code reads x even if alpha is zero, but BLAS does nothing then. */
    private static boolean changesNothing(String triangle, int n, float alpha, int xStep) {
        return alpha == 0 && n > 0 && xStep != 0 && isOneOf(triangle, "UuLl");
    }

    boolean syr(String triangle, int n, float alpha, float[] x, int xAt, int xStep, float[] a, int aAt, int leading) {
        if (!takesTriangle(triangle, n, alpha, x, xAt, xStep) || a == x || !holdsMatrix(a, aAt, n, n, leading)) {
            return leading >= n && changesNothing(triangle, n, alpha, xStep);
        }
        boolean upper = isOneOf(triangle, "Uu");
        for (int j = 0; j < n; j++) {
            int first = upper ? 0 : j;
            addColumn(alpha, x[xAt + j], x, xAt + first, upper ? j + 1 : n - j, a, aAt + j * leading + first);
        }
        return true;
    }

    boolean spr(String triangle, int n, float alpha, float[] x, int xAt, int xStep, float[] a, int aAt) {
        if (!takesTriangle(triangle, n, alpha, x, xAt, xStep) || a == x || !holds(a, aAt, n * (n + 1L) / 2, 1)) {
            return changesNothing(triangle, n, alpha, xStep);
        }
        boolean upper = isOneOf(triangle, "Uu");
        for (int j = 0, at = aAt; j < n; j++) {
            int length = upper ? j + 1 : n - j;
            addColumn(alpha, x[xAt + j], x, xAt + (upper ? 0 : j), length, a, at);
            at += length;
        }
        return true;
    }

    private boolean takesTriangle(String triangle, int n, float alpha, float[] x, int xAt, int xStep) {
        return n >= (vectorAxpy == null ? LEAST_TRIANGLE : LEAST_VECTORISED_TRIANGLE)
                && alpha != 0
                && isOneOf(triangle, "UuLl")
                && holds(x, xAt, n, xStep);
    }

    /** BLAS leaves a column alone if its factor is zero, even where x is not finite. */
    private void addColumn(float alpha, float factor, float[] x, int xAt, int length, float[] a, int aAt) {
        if (factor != 0 && vectorAxpy != null) {
            vectorAxpy.add(length, alpha * factor, x, xAt, 1, a, aAt, 1);
        } else if (factor != 0) {
            engine().axpy(alpha * factor, Floats.of(x, xAt, length), Floats.of(a, aAt, length));
        }
    }
}
