package dev.himada.workloads;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import java.io.IOException;
import java.util.stream.IntStream;

/** Fits a linear classifier by ridge regression. */
public final class Ridge {
    /** The penalty for pixels that go up to 255. */
    public static final float PENALTY = 1e6f;

    public static final int CLASSES = 10;

    private Ridge() {}

    /** Returns the w, with a column for each class, that solves (XᵀX + penalty·I)·w = XᵀY. A row of Y has a 1 at its label. */
    public static FloatMatrix fit(AdaptiveEngine engine, FloatMatrix data, int[] labels, int classes, float penalty) {
        int n = data.cols();
        Floats values = Floats.of(new float[n * n]);
        FloatMatrix gram = FloatMatrix.of(values, n, n);
        engine.gram(data, gram);
        FloatMatrix diagonal = FloatMatrix.of(values, n, 1, n + 1);
        engine.add(diagonal, Floats.of(new float[] {penalty}), diagonal);

        FloatMatrix sums = FloatMatrix.of(new float[classes * n], classes, n);
        engine.scatterAdd(data, labels, sums);
        FloatMatrix weights = FloatMatrix.of(new float[n * classes], n, classes);
        engine.solve(gram, sums.transpose(), weights);
        return weights;
    }

    public static void main(String[] args) throws IOException {
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            FloatMatrix weights = fit(engine, FashionMnist.images(), FashionMnist.labels(), CLASSES, PENALTY);
            FloatMatrix images = FashionMnist.testImages();
            FloatMatrix scores = FloatMatrix.of(new float[images.rows() * CLASSES], images.rows(), CLASSES);
            engine.matmul(images, weights, scores);
            int[] guesses = new int[images.rows()];
            engine.argmax(scores, guesses);
            int[] labels = FashionMnist.testLabels();
            long right = IntStream.range(0, labels.length)
                    .filter(i -> guesses[i] == labels[i])
                    .count();
            System.out.printf("It classifies %d of the %d test images rightly.%n", right, labels.length);
        }
    }
}
