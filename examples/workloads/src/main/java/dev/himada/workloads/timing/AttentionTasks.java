package dev.himada.workloads.timing;

import dev.himada.AdaptiveEngine;
import dev.himada.AttentionLayout;
import dev.himada.api.FloatMatrix;
import dev.himada.tools.workload.RandomF32;
import dev.himada.tools.workload.VoidCall;
import java.util.List;
import java.util.stream.IntStream;

/** Attention with several heads on random floats: as one call, as a causal one, or as separate calls for each head. */
final class AttentionTasks {

    private static final int HEADS = 4;
    private static final int HEAD_WIDTH = 64;

    private AttentionTasks() {}

    static VoidCall of(AdaptiveEngine engine, String name, int tokens) {
        List<FloatMatrix> m = IntStream.range(0, 4)
                .mapToObj(i -> FloatMatrix.of(
                        RandomF32.array((long) tokens * HEADS * HEAD_WIDTH, i), tokens, HEADS * HEAD_WIDTH))
                .toList();
        if (!name.equals("attention-by-calls")) {
            AttentionLayout layout =
                    name.startsWith("causal") ? AttentionLayout.heads(HEADS).causal() : AttentionLayout.heads(HEADS);
            return () -> engine.attention(m.get(0), m.get(1), m.get(2), layout, m.get(3));
        }
        FloatMatrix weights = FloatMatrix.of(new float[tokens * tokens], tokens, tokens);
        return () -> {
            for (int head = 0; head < HEADS; head++) {
                int first = head * HEAD_WIDTH;
                List<FloatMatrix> part = m.stream()
                        .map(matrix -> matrix.slice(0, first, tokens, HEAD_WIDTH))
                        .toList();
                engine.matmul(
                        (float) (1 / Math.sqrt(HEAD_WIDTH)),
                        part.get(0),
                        part.get(1).transpose(),
                        0,
                        weights);
                engine.softmax(weights, weights);
                engine.matmul(weights, part.get(2), part.get(3));
            }
        };
    }
}
