package dev.himada.workloads.timing;

import dev.himada.AdaptiveEngine;
import dev.himada.AttentionLayout;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatMatrix;
import dev.himada.tools.workload.RandomF32;
import dev.himada.tools.workload.VoidCall;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Attention with several heads on random floats. */
final class AttentionTasks {

    private static final int HEADS = 4;
    private static final int HEAD_WIDTH = 64;

    private static final int DECODER_HEADS = 14;
    private static final int CACHE_HEADS = 2;
    private static final int CACHE_KEYS = 4096;

    /** The calls take turns on this many caches, so that each is read from memory as those of a model's layers are. */
    private static final int CACHES = 96;

    private AttentionTasks() {}

    /** Returns the attention of one token, on caches in {@code f32} or {@code f16}. {@code peer.py} has the same shapes. */
    static VoidCall decoding(AdaptiveEngine engine, String type) {
        FloatMatrix q = random(1, DECODER_HEADS, 0);
        FloatMatrix out = random(1, DECODER_HEADS, 0);
        AttentionLayout layout = AttentionLayout.heads(DECODER_HEADS);
        List<VoidCall> calls = new ArrayList<>();
        for (int cache = 1; cache <= CACHES; cache++) {
            FloatMatrix k = random(CACHE_KEYS, CACHE_HEADS, cache);
            FloatMatrix v = random(CACHE_KEYS, CACHE_HEADS, -cache);
            if (type.equals("f32")) {
                calls.add(() -> engine.attention(q, k, v, layout, out));
            } else {
                EncodedMatrix keys = EncodedMatrix.encode(k, Encoding.F16);
                EncodedMatrix values = EncodedMatrix.encode(v, Encoding.F16);
                calls.add(() -> engine.attention(q, keys, values, layout, out));
            }
        }
        AtomicInteger turn = new AtomicInteger();
        return () -> calls.get(turn.getAndIncrement() % CACHES).run();
    }

    private static FloatMatrix random(int tokens, int heads, int seed) {
        return FloatMatrix.of(RandomF32.array((long) tokens * heads * HEAD_WIDTH, seed), tokens, heads * HEAD_WIDTH);
    }

    /** Returns it as one call, as a causal one, or as separate calls for each head. */
    static VoidCall of(AdaptiveEngine engine, String name, int tokens) {
        List<FloatMatrix> m =
                IntStream.range(0, 4).mapToObj(i -> random(tokens, HEADS, i)).toList();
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
