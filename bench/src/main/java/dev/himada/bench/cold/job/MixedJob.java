package dev.himada.bench.cold.job;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.tools.workload.RandomF32;

/**
 * Each step calls the next of ten families, at one of three sizes, which are chosen so that no single call takes most of the time. It
 * does not use {@link NamedCall}, because linking the table's lambdas would double the time to the first result.
 */
final class MixedJob implements ColdJob {
    private static final int FAMILIES = 10;
    private static final int[] SCALES = {1, 4, 16};
    private static final int LONGEST = 1 << 19;
    private static final int BEST = 10;

    private final float[] a = RandomF32.array(LONGEST, 0);
    private final float[] b = RandomF32.array(LONGEST, 1);
    private final float[] out = new float[LONGEST];

    @Override
    public double step(AdaptiveEngine engine, long index) {
        int scale = SCALES[(int) (index % period()) / FAMILIES];
        int length = 768 * scale * scale;
        int rows = 16 * scale;
        int cols = 48 * scale;
        int side = 12 * scale;
        switch ((int) (index % FAMILIES)) {
            case 0 -> out[0] = engine.dot(vector(a, length), vector(b, length));
            case 1 -> out[0] = engine.sum(vector(a, length));
            case 2 -> out[0] = a[(int) engine.argmax(vector(a, length))];
            case 3 -> engine.add(vector(a, length), vector(b, length), vector(out, length));
            case 4 -> engine.exp(vector(a, length), vector(out, length));
            case 5 -> engine.softmax(matrix(a, rows, cols), matrix(out, rows, cols));
            case 6 ->
                engine.layerNorm(
                        matrix(a, rows, cols), vector(b, cols), vector(b, cols), 1e-5f, matrix(out, rows, cols));
            case 7 -> engine.gemv(matrix(a, rows, cols), vector(b, cols), vector(out, rows));
            case 8 -> engine.matmul(matrix(a, side, side), matrix(b, side, side), matrix(out, side, side));
            default ->
                engine.topK(
                        Metric.DOT,
                        matrix(a, 1, 128),
                        FloatCorpus.of(matrix(b, 200 * scale, 128)),
                        BEST,
                        new int[BEST],
                        out);
        }
        return Math.abs(out[0]);
    }

    @Override
    public int period() {
        return FAMILIES * SCALES.length;
    }

    private static Floats vector(float[] values, int length) {
        return Floats.of(values, 0, length);
    }

    static FloatMatrix matrix(float[] values, int rows, int cols) {
        return FloatMatrix.of(vector(values, rows * cols), rows, cols);
    }
}
