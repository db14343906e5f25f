package dev.himada.workloads;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import java.io.IOException;

/** Standardises the columns of a matrix, and computes their covariances. */
public final class Covariance {
    private Covariance() {}

    /** Writes the columns with a mean of 0 and a variance of 1 to {@code standardised}, and returns their covariance matrix. */
    public static FloatMatrix of(AdaptiveEngine engine, FloatMatrix data, FloatMatrix standardised) {
        int cols = data.cols();
        Floats means = Floats.of(new float[cols]);
        Floats deviations = Floats.of(new float[cols]);
        engine.columnMeans(data, means);
        engine.columnVariances(data, deviations);
        engine.sqrt(deviations, deviations);
        // A constant column then becomes zeros instead of NaN.
        engine.clamp(deviations, 1e-6f, Float.POSITIVE_INFINITY, deviations);
        engine.subtract(data, means, standardised);
        engine.divide(standardised, deviations, standardised);

        float[] covariances = new float[cols * cols];
        FloatMatrix result = FloatMatrix.of(covariances, cols, cols);
        engine.gram(standardised, result);
        engine.scale(covariances, 1f / data.rows(), covariances);
        return result;
    }

    public static void main(String[] args) throws IOException {
        FloatMatrix images = FashionMnist.images();
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            FloatMatrix covariances = of(engine, images, images);
            int centre = 14 * 28 + 14;
            System.out.printf(
                    "The centre pixel correlates by %.3f with the one to its right, and by %.3f with the one below.%n",
                    covariances.get(centre, centre + 1), covariances.get(centre, centre + 28));
        }
    }
}
