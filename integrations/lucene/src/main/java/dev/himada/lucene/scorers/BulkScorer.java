package dev.himada.lucene.scorers;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Metric;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.apache.lucene.codecs.lucene95.HasIndexSlice;
import org.apache.lucene.index.KnnVectorValues;
import org.apache.lucene.index.VectorSimilarityFunction;
import org.apache.lucene.store.AlreadyClosedException;
import org.apache.lucene.store.FilterIndexInput;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.MemorySegmentAccessInput;
import org.apache.lucene.util.IOSupplier;
import org.apache.lucene.util.VectorUtil;
import org.apache.lucene.util.hnsw.RandomVectorScorerSupplier;
import org.apache.lucene.util.hnsw.UpdateableRandomVectorScorer;
import org.jspecify.annotations.Nullable;

/** Scores a list of nodes in one call of the engine. One thread uses it. */
abstract class BulkScorer extends UpdateableRandomVectorScorer.AbstractUpdateableRandomVectorScorer {
    /** Up to this many rows cost less one at a time than a call on a list does. Building a graph makes many such calls. */
    static final int FEW_ROWS = 2;

    final AdaptiveEngine engine = ScoringEngine.get();
    final VectorSimilarityFunction similarity;
    private final int[] oneNode = new int[1];
    private final float[] oneScore = new float[1];

    /** Hands out scorers that share nothing which they change. */
    record Source(IOSupplier<UpdateableRandomVectorScorer> scorers) implements RandomVectorScorerSupplier {
        @Override
        public UpdateableRandomVectorScorer scorer() throws IOException {
            return scorers.get();
        }

        @Override
        public RandomVectorScorerSupplier copy() {
            return this;
        }
    }

    BulkScorer(VectorSimilarityFunction similarity, KnnVectorValues values) {
        super(values);
        this.similarity = similarity;
    }

    /** Returns the memory of the vectors' records, or null if they are not mapped in one piece. */
    static @Nullable MemorySegment mapped(KnnVectorValues values, int recordBytes) throws IOException {
        IndexInput slice = values instanceof HasIndexSlice sliced ? sliced.getSlice() : null;
        return slice != null
                        && values.size() > 0
                        && FilterIndexInput.unwrapOnlyTest(slice) instanceof MemorySegmentAccessInput input
                ? input.segmentSliceOrNull(0, (long) values.size() * recordBytes)
                : null;
    }

    /** Reports a use of unmapped memory as Lucene does. A native call keeps the memory mapped until it returns. */
    static RuntimeException closed(MemorySegment memory, IllegalStateException e) {
        return memory.scope().isAlive() ? e : new AlreadyClosedException("the index reader is closed", e);
    }

    final Metric metric() {
        return switch (similarity) {
            case EUCLIDEAN -> Metric.SQUARED_DISTANCE;
            case COSINE -> Metric.COSINE;
            case DOT_PRODUCT, MAXIMUM_INNER_PRODUCT -> Metric.DOT;
        };
    }

    /** Turns the engine's scores of float vectors into Lucene's, and returns the greatest. */
    final float finish(float[] scores, int count) {
        float best = Float.NEGATIVE_INFINITY;
        for (int i = 0; i < count; i++) {
            float score = similarity == VectorSimilarityFunction.EUCLIDEAN
                    ? VectorUtil.normalizeDistanceToUnitInterval(scores[i])
                    : similarity == VectorSimilarityFunction.MAXIMUM_INNER_PRODUCT
                            ? VectorUtil.scaleMaxInnerProductScore(scores[i])
                            : VectorUtil.normalizeToUnitInterval(scores[i]);
            scores[i] = score;
            best = Math.max(best, score);
        }
        return best;
    }

    @Override
    public abstract float bulkScore(int[] nodes, float[] scores, int count) throws IOException;

    @Override
    public final float score(int node) throws IOException {
        oneNode[0] = node;
        return bulkScore(oneNode, oneScore, 1);
    }
}
