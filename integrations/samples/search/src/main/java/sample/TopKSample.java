package sample;

import dev.himada.AdaptiveEngine;
import dev.himada.BackendStatus;
import dev.himada.Snapshot;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import java.util.SplittableRandom;

/** Searches random rows for one of them, and says which variant did it and which back ends are installed. */
public final class TopKSample {
    private static final int ROWS = 20_000;
    private static final int COLS = 384;

    private TopKSample() {}

    public static void main(String[] args) {
        float[] values = new float[ROWS * COLS];
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextFloat(-1, 1);
        }
        FloatCorpus corpus = FloatCorpus.of(FloatMatrix.of(values, ROWS, COLS));
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            int[] ids = new int[10];
            engine.topK(Metric.COSINE, Floats.of(values, 42 * COLS, COLS), corpus, ids, new float[ids.length]);
            System.out.println("The nearest is " + ids[0] + ".");
            for (Snapshot.Bucket bucket : engine.snapshot().buckets()) {
                System.out.println(bucket.family() + " ran on " + bucket.selected());
            }
            for (BackendStatus backend : engine.backends()) {
                System.out.println("Installed: " + backend.name() + " (" + backend.detail() + ")");
            }
        }
    }
}
