package dev.himada.langchain4j;

import dev.himada.VectorIndex;
import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.store.embedding.CosineSimilarity;
import dev.langchain4j.store.embedding.EmbeddingMatch;
import dev.langchain4j.store.embedding.EmbeddingSearchRequest;
import dev.langchain4j.store.embedding.RelevanceScore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One search of a store. The index finds the candidates by their cosines, and those get LangChain4j's own score, to the last bit. */
final class StoreSearch<T> {
    /** More than the error of a cosine in single precision. */
    private static final double COSINE_ERROR = 2e-4;

    /** The score of a cosine of 0. */
    private static final double NEUTRAL = RelevanceScore.fromCosineSimilarity(0);

    private final VectorIndex<Item<T>, Item<T>> index;
    private final EmbeddingSearchRequest request;
    private final float[] query;
    private final int k;
    private final List<EmbeddingMatch<T>> matches = new ArrayList<>();
    private int zeros;

    StoreSearch(VectorIndex<Item<T>, Item<T>> index, EmbeddingSearchRequest request) {
        this.index = index;
        this.request = request;
        this.query = request.queryEmbedding().vector();
        this.k = request.maxResults();
    }

    /** Returns the matches, best first. The flag says whether any item's norm may be tiny or zero. */
    List<EmbeddingMatch<T>> run(boolean mayHaveTiny) {
        if (Item.Norm.of(query) == Item.Norm.USUAL) {
            searchByCosine(mayHaveTiny);
        } else {
            index.forEach(entry -> {
                if (accepts(entry.key())) {
                    offer(entry);
                }
            });
        }
        trim();
        return matches;
    }

    private void searchByCosine(boolean mayHaveTiny) {
        var hits = nearest(request.filter() == null ? null : this::accepts);
        boolean metTiny = hits.stream().anyMatch(hit -> hit.entry().key().norm != Item.Norm.USUAL);
        if (metTiny) {
            hits = nearest(item -> item.norm == Item.Norm.USUAL && accepts(item));
        }
        hits.forEach(hit -> offer(hit.entry()));
        trim();
        // A tiny item that its cosine did not place can only rise to the neutral score, which seldom places.
        double cutOff =
                matches.size() < k ? request.minScore() : matches.getLast().score();
        if (metTiny || (mayHaveTiny && cutOff <= NEUTRAL)) {
            index.search(query, Integer.MAX_VALUE, this::acceptsTiny).forEach(hit -> offer(hit.entry()));
        }
    }

    private List<VectorIndex.Hit<Item<T>, Item<T>>> nearest(@Nullable Predicate<Item<T>> filter) {
        return index.search(query, k, CosineSimilarity.fromRelevanceScore(request.minScore()) - COSINE_ERROR, filter);
    }

    private boolean accepts(Item<T> item) {
        return item.matches(request.filter());
    }

    /** All zero vectors tie, so k of them are enough. */
    private boolean acceptsTiny(Item<T> item) {
        return switch (item.norm) {
            case USUAL -> false;
            case TINY -> accepts(item);
            case ZERO -> zeros < k && accepts(item) && ++zeros <= k;
        };
    }

    private void offer(VectorIndex.Entry<Item<T>, Item<T>> entry) {
        Embedding embedding = new Embedding(entry.vector());
        double score =
                RelevanceScore.fromCosineSimilarity(CosineSimilarity.between(embedding, request.queryEmbedding()));
        if (score >= request.minScore()) {
            matches.add(new EmbeddingMatch<>(score, entry.key().id, embedding, entry.key().embedded));
        }
        if (matches.size() / 2 > k) {
            trim();
        }
    }

    private void trim() {
        matches.sort((a, b) -> Double.compare(b.score(), a.score()));
        matches.subList(Math.min(k, matches.size()), matches.size()).clear();
    }
}
