// Twins: f64
package dev.himada.tools.workload;

/** The f32 reductions and searches as plain loops. */
final class PlainFoldsF32 {
    private PlainFoldsF32() {}

    static double norm(float[] a) {
        return Math.sqrt(dot(a, 0, a, 0, a.length));
    }

    static float sum(float[] a) {
        float sum = 0;
        for (float x : a) {
            sum += x;
        }
        return sum;
    }

    static float min(float[] a) {
        float min = Float.POSITIVE_INFINITY;
        for (float x : a) {
            min = Math.min(min, x);
        }
        return min;
    }

    static int argmax(float[] a, int start, int n) {
        int best = start;
        for (int i = start + 1; i < start + n; i++) {
            if (a[i] > a[best]) {
                best = i;
            }
        }
        return best - start;
    }

    static int argmin(float[] a, int start, int n) {
        int best = start;
        for (int i = start + 1; i < start + n; i++) {
            if (a[i] < a[best]) {
                best = i;
            }
        }
        return best - start;
    }

    static float dot(float[] a, int aStart, float[] b, int bStart, int n) {
        float sum = 0;
        for (int i = 0; i < n; i++) {
            sum += a[aStart + i] * b[bStart + i];
        }
        return sum;
    }

    static float cosine(float[] a, int aStart, float[] b, int bStart, int n) {
        float ab = 0;
        float aa = 0;
        float bb = 0;
        for (int i = 0; i < n; i++) {
            float x = a[aStart + i];
            float y = b[bStart + i];
            ab += x * y;
            aa += x * x;
            bb += y * y;
        }
        return (float) (ab / Math.sqrt((double) aa * bb));
    }

    static float squaredDistance(float[] a, int aStart, float[] b, int bStart, int n) {
        float sum = 0;
        for (int i = 0; i < n; i++) {
            float difference = a[aStart + i] - b[bStart + i];
            sum += difference * difference;
        }
        return sum;
    }
}
