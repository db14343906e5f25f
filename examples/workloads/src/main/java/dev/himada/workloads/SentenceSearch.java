package dev.himada.workloads;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Metric;
import java.io.IOException;
import java.util.List;

/** Embeds real sentences, and prints those that are nearest in meaning to a query. */
public final class SentenceSearch {
    private static final int BATCH = 16;

    private SentenceSearch() {}

    public static void main(String[] args) throws IOException {
        String query = args.length == 0 ? "protecting fish in the sea" : String.join(" ", args);
        List<String> sentences = Europarl.sentences(1000);
        Wordpieces wordpieces = new Wordpieces();
        List<int[]> tokens = sentences.stream().map(wordpieces::of).toList();
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            MiniLm model = new MiniLm(engine);
            FloatMatrix vectors = FloatMatrix.of(new float[tokens.size() * MiniLm.WIDTH], tokens.size(), MiniLm.WIDTH);
            for (int first = 0; first < tokens.size(); first += BATCH) {
                int count = Math.min(tokens.size() - first, BATCH);
                model.embed(tokens.subList(first, first + count), vectors.slice(first, 0, count, MiniLm.WIDTH));
            }
            FloatMatrix sought = FloatMatrix.of(new float[MiniLm.WIDTH], 1, MiniLm.WIDTH);
            model.embed(List.of(wordpieces.of(query)), sought);

            int[] ids = new int[5];
            float[] scores = new float[ids.length];
            int found = engine.topK(Metric.DOT, sought.row(0), FloatCorpus.of(vectors), ids, scores);
            for (int i = 0; i < found; i++) {
                System.out.printf("%.3f  %s%n", scores[i], sentences.get(ids[i]));
            }
        }
    }
}
