package dev.himada.examples;

import dev.himada.AdaptiveEngine;
import dev.himada.Snapshot;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatRow;
import dev.himada.api.Floats;
import dev.himada.api.ResidentFloats;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** Answers queries on two threads, in named operations and with some waste, for a trace to find. */
final class TracedService {
    private static final int THREADS = 2;
    private static final int REQUESTS = 5_000;
    private static final int TOKENS = 32;
    private static final int WIDTH = 96;
    private static final int DOCUMENTS = 64;

    private TracedService() {}

    public static void main(String[] args) throws InterruptedException {
        LongAdder answered = new LongAdder();
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            List<Thread> workers = IntStream.range(0, THREADS)
                    .mapToObj(seed ->
                            Thread.ofPlatform().name("worker-" + seed).start(() -> serve(engine, seed, answered)))
                    .toList();
            for (Thread worker : workers) {
                worker.join();
            }
            Snapshot.Usage products =
                    Objects.requireNonNull(engine.snapshot().families().get("matmul.f32"));
            System.out.println(
                    answered + " queries answered, with " + products.time().toMillis() + " ms in matmul");
        }
    }

    @SuppressWarnings("try") // A span only has to be closed.
    private static void serve(AdaptiveEngine engine, int seed, LongAdder answered) {
        SplittableRandom random = new SplittableRandom(seed);
        float[] tokens = values(random, TOKENS * WIDTH);
        float[] weights = values(random, WIDTH * WIDTH);
        float[] bias = values(random, TOKENS * WIDTH);
        float[] hidden = new float[TOKENS * WIDTH];
        float[] scores = new float[DOCUMENTS];
        Floats query = Floats.of(hidden, 0, WIDTH);
        FloatRow document = FloatMatrix.of(values(random, DOCUMENTS * WIDTH), DOCUMENTS, WIDTH)
                .row(0);
        for (int request = 0; request < REQUESTS; request++) {
            try (var encode = engine.span("encode")) {
                // One matmulBiasRelu would do.
                engine.matmul(tokens, weights, hidden, TOKENS, WIDTH, WIDTH);
                engine.add(hidden, bias, hidden);
                engine.relu(hidden, hidden);
            }
            try (var rank = engine.span("rank")) {
                // One topK would do.
                for (int i = 0; i < DOCUMENTS; i++) {
                    document.moveTo(i);
                    scores[i] = engine.dot(query, document);
                }
                engine.softmax(scores, scores);
            }
            if (request % 100 == 0) {
                audit(engine, scores);
            }
            answered.increment();
        }
    }

    /** Runs on a GPU if there is one, and otherwise on the CPU. */
    @SuppressWarnings("try") // A span only has to be closed.
    private static void audit(AdaptiveEngine engine, float[] scores) {
        try (var span = engine.span("audit");
                ResidentFloats resident = engine.device().upload(scores)) {
            if (Math.abs(engine.device().sum(resident) - 1) > 1e-3) {
                throw new IllegalStateException("the scores do not add up to 1");
            }
        }
    }

    private static float[] values(SplittableRandom random, int length) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = random.nextFloat(-1, 1);
        }
        return values;
    }
}
