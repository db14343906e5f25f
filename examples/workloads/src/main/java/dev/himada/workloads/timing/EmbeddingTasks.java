package dev.himada.workloads.timing;

import dev.himada.api.FloatMatrix;
import dev.himada.workloads.Europarl;
import dev.himada.workloads.MiniLm;
import dev.himada.workloads.Wordpieces;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The ways to embed sentences that are timed. Each returns the nanoseconds for one sentence. */
final class EmbeddingTasks {
    private static final int SENTENCES = 64;
    private static final long COLD_MILLIS = 10_000;

    private final Function<Integer, Encoder> encoders;
    private final int threads;
    private final List<int[]> sentences;
    private final Encoder shared;
    private final List<Encoder> separate = new ArrayList<>();

    /** Takes what makes an encoder on so many threads. */
    EmbeddingTasks(Function<Integer, Encoder> encoders, int threads) throws IOException {
        this.encoders = encoders;
        this.threads = threads;
        Wordpieces wordpieces = new Wordpieces();
        this.sentences =
                Europarl.sentences(SENTENCES).stream().map(wordpieces::of).toList();
        this.shared = encoders.apply(threads);
    }

    /** Embeds one sentence at a time until the JVM is ten seconds old. */
    double firstSeconds() {
        int count = 0;
        while (ManagementFactory.getRuntimeMXBean().getUptime() < COLD_MILLIS) {
            embed(shared, List.of(sentences.get(count++ % SENTENCES)), 1);
        }
        return COLD_MILLIS * 1e6 / count;
    }

    /** Gives one encoder all the threads. Batches hold sentences of about one length, so that padding costs little. */
    double batches(int size) {
        long start = System.nanoTime();
        embed(shared, size == 1 ? sentences : byLength(), size);
        return (double) (System.nanoTime() - start) / SENTENCES;
    }

    /** Gives each thread an encoder of its own. */
    double callers(int size) {
        while (separate.size() < threads) {
            separate.add(threads == 1 ? shared : encoders.apply(1));
        }
        List<int[]> sorted = byLength();
        long start = System.nanoTime();
        IntStream.range(0, threads)
                .parallel()
                .forEach(thread -> embed(
                        separate.get(thread),
                        IntStream.range(0, SENTENCES)
                                .filter(i -> i % threads == thread)
                                .mapToObj(sorted::get)
                                .toList(),
                        size));
        return (double) (System.nanoTime() - start) / SENTENCES;
    }

    private List<int[]> byLength() {
        return sentences.stream()
                .sorted(Comparator.comparingInt(tokens -> tokens.length))
                .toList();
    }

    private static void embed(Encoder encoder, List<int[]> all, int size) {
        float[] vectors = new float[size * MiniLm.WIDTH];
        for (int first = 0; first < all.size(); first += size) {
            int count = Math.min(all.size() - first, size);
            encoder.embed(all.subList(first, first + count), FloatMatrix.of(vectors, count, MiniLm.WIDTH));
        }
    }
}
