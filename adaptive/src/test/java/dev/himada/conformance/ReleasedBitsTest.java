package dev.himada.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import dev.himada.Engines;
import dev.himada.api.DoubleCorpus;
import dev.himada.api.DoubleMatrix;
import dev.himada.api.Doubles;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Holds deterministic mode to the bits of release 0.1.0, at the magnitudes where that release was right. Unlike the pinned
 * hashes, this one does not depend on the trials' inputs, and so is never renewed.
 */
class ReleasedBitsTest {
    @TempDir
    Path home;

    static long hash(AdaptiveEngine engine) {
        Random random = new Random(7);
        long hash = 0;
        for (int n : new int[] {3, 37, 384, 5000, 40_000}) {
            for (int exponent : new int[] {-55, -20, 0, 20, 50}) {
                for (int centre : new int[] {0, 3, 20}) {
                    double[] values = random.doubles(2L * n)
                            .map(x -> Math.scalb(2 * x - 1 + centre, exponent))
                            .toArray();
                    hash = 31 * hash + Arrays.hashCode(floatResults(engine, values, n));
                    Arrays.setAll(values, i -> Math.scalb(values[i], 8 * exponent));
                    hash = 31 * hash + Arrays.hashCode(doubleResults(engine, values, n));
                }
            }
        }
        return hash;
    }

    private static int[] floatResults(AdaptiveEngine engine, double[] values, int n) {
        float[] both = new float[2 * n];
        for (int i = 0; i < both.length; i++) {
            both[i] = (float) values[i];
        }
        float[] a = Arrays.copyOf(both, n);
        float[] b = Arrays.copyOfRange(both, n, 2 * n);
        float[][] out = {{engine.cosine(a, b)}, new float[2], new float[n], new float[n], new float[n]};
        FloatMatrix row = FloatMatrix.of(a, 1, n);
        engine.score(Metric.COSINE, row, FloatCorpus.of(FloatMatrix.of(both, 2, n)), FloatMatrix.of(out[1], 1, 2));
        engine.normalize(row, FloatMatrix.of(out[2], 1, n));
        engine.rmsNorm(row, Floats.of(b), 1e-5f, FloatMatrix.of(out[3], 1, n));
        engine.layerNorm(row, Floats.of(b), Floats.of(b), 1e-5f, FloatMatrix.of(out[4], 1, n));
        return Stream.of(out).mapToInt(Arrays::hashCode).toArray();
    }

    private static int[] doubleResults(AdaptiveEngine engine, double[] values, int n) {
        double[] both = values.clone();
        double[] a = Arrays.copyOf(both, n);
        double[] b = Arrays.copyOfRange(both, n, 2 * n);
        double[][] out = {{engine.cosine(a, b)}, new double[2], new double[n], new double[n], new double[n]};
        DoubleMatrix row = DoubleMatrix.of(a, 1, n);
        engine.score(Metric.COSINE, row, DoubleCorpus.of(DoubleMatrix.of(both, 2, n)), DoubleMatrix.of(out[1], 1, 2));
        engine.normalize(row, DoubleMatrix.of(out[2], 1, n));
        engine.rmsNorm(row, Doubles.of(b), 1e-5f, DoubleMatrix.of(out[3], 1, n));
        engine.layerNorm(row, Doubles.of(b), Doubles.of(b), 1e-5f, DoubleMatrix.of(out[4], 1, n));
        return Stream.of(out).mapToInt(Arrays::hashCode).toArray();
    }

    @Test
    void resultsThatWereRightKeepTheirBits() {
        try (AdaptiveEngine engine = Engines.quiet(home).deterministic(true).start()) {
            assertThat(hash(engine)).isEqualTo(-8184251341274601212L);
        }
    }
}
