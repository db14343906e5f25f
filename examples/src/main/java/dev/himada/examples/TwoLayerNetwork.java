package dev.himada.examples;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Activation;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Classifies a batch in four engine calls. The weights are set by hand to tell whether two coordinates differ in sign. */
final class TwoLayerNetwork {
    private static final int BATCH = 1_000;
    private static final int INPUTS = 2;
    private static final int HIDDEN = 4;
    private static final int CLASSES = 2;

    /** The hidden units are the positive and negative parts of x + y and of x − y. */
    private static final float[] W1 = {1, -1, 1, -1, 1, -1, -1, 1};

    private static final float[] B1 = new float[HIDDEN];

    /** Class 0 gets |x + y| and class 1 gets |x − y|, which is the greater where the signs differ. */
    private static final float[] W2 = {1, 0, 1, 0, 0, 1, 0, 1};

    private static final float[] B2 = new float[CLASSES];

    private TwoLayerNetwork() {}

    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(1);
        float[] points = new float[BATCH * INPUTS];
        for (int i = 0; i < points.length; i++) {
            points[i] = random.nextFloat(-1, 1);
        }

        float[] hidden = new float[BATCH * HIDDEN];
        float[] output = new float[BATCH * CLASSES];
        int[] labels = new int[BATCH];
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            engine.matmulBiasRelu(points, W1, B1, hidden, BATCH, INPUTS, HIDDEN);
            engine.matmulBias(hidden, W2, B2, Activation.NONE, output, BATCH, HIDDEN, CLASSES);
            engine.softmax(output, output, BATCH, CLASSES);
            engine.argmax(output, labels, BATCH, CLASSES);
        }

        long right = IntStream.range(0, BATCH)
                .filter(i -> labels[i] == (points[INPUTS * i] * points[INPUTS * i + 1] < 0 ? 1 : 0))
                .count();
        System.out.println(right + " of " + BATCH + " points classified correctly");
    }
}
