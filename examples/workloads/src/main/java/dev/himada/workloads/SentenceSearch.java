package dev.himada.workloads;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import java.io.IOException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Embeds real sentences, on a GPU if there is one, and prints those that are nearest in meaning to a query. */
public final class SentenceSearch {
    private static final int BATCH = 16;
    private static final int GPU_BATCH = 256;

    private SentenceSearch() {}

    public static void main(String[] args) throws IOException {
        String query = args.length == 0 ? "protecting fish in the sea" : String.join(" ", args);
        List<String> sentences = Europarl.sentences(1000);
        Wordpieces wordpieces = new Wordpieces();
        List<int[]> tokens = Stream.concat(sentences.stream(), Stream.of(query))
                .map(wordpieces::of)
                .toList();
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            // The query is embedded as the last sentence.
            float[] vectors = new float[tokens.size() * MiniLm.WIDTH];
            boolean onGpu = !engine.device().name().equals("cpu");
            BiConsumer<List<int[]>, Floats> model =
                    onGpu ? new ResidentMiniLm(engine, null)::embed : onCpu(new MiniLm(engine));
            for (int first = 0, batch = onGpu ? GPU_BATCH : BATCH; first < tokens.size(); first += batch) {
                int count = Math.min(tokens.size() - first, batch);
                model.accept(
                        tokens.subList(first, first + count),
                        Floats.of(vectors, first * MiniLm.WIDTH, count * MiniLm.WIDTH));
            }

            FloatMatrix all = FloatMatrix.of(vectors, tokens.size(), MiniLm.WIDTH);
            FloatCorpus corpus = FloatCorpus.of(all.slice(0, 0, sentences.size(), MiniLm.WIDTH));
            int[] ids = new int[5];
            float[] scores = new float[ids.length];
            int found = engine.topK(Metric.DOT, all.row(sentences.size()), corpus, ids, scores);
            for (int i = 0; i < found; i++) {
                System.out.printf("%.3f  %s%n", scores[i], sentences.get(ids[i]));
            }
        }
    }

    private static BiConsumer<List<int[]>, Floats> onCpu(MiniLm model) {
        return (sentences, out) -> model.embed(sentences, FloatMatrix.of(out, sentences.size(), MiniLm.WIDTH));
    }
}
