package dev.himada.lucene.scorers;

import dev.himada.api.ByteMatrix;
import dev.himada.api.Bytes;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.apache.lucene.index.KnnVectorValues;
import org.apache.lucene.index.VectorEncoding;
import org.apache.lucene.index.VectorSimilarityFunction;

/** Scores float or byte vectors where they lie in the mapped index. */
final class MappedScorer extends BulkScorer {
    private final MemorySegment memory;
    private final boolean bytes;
    private final FloatCorpus corpus;
    private final float[] query;
    private final Floats queryView;

    MappedScorer(VectorSimilarityFunction similarity, KnnVectorValues values, MemorySegment memory, float[] query) {
        super(similarity, values);
        this.memory = memory;
        this.bytes = values.getEncoding() == VectorEncoding.BYTE;
        this.corpus = bytes
                ? FloatCorpus.of(ByteMatrix.of(Bytes.of(memory), values.size(), query.length))
                : FloatCorpus.of(FloatMatrix.of(Floats.of(memory), values.size(), query.length));
        this.query = query;
        this.queryView = Floats.of(query);
    }

    @Override
    public void setScoringOrdinal(int node) {
        long start = (long) node * query.length;
        try {
            if (!bytes) {
                MemorySegment.copy(
                        memory, ValueLayout.JAVA_FLOAT_UNALIGNED, start * Float.BYTES, query, 0, query.length);
            }
            for (int i = 0; bytes && i < query.length; i++) {
                query[i] = memory.get(ValueLayout.JAVA_BYTE, start + i);
            }
        } catch (IllegalStateException e) {
            throw closed(memory, e);
        }
    }

    @Override
    public float bulkScore(int[] nodes, float[] scores, int count) {
        try {
            engine.score(metric(), queryView, corpus, nodes, count, scores);
        } catch (IllegalStateException e) {
            throw closed(memory, e);
        }
        // Lucene takes a byte's range as that of a unit vector's element.
        for (int i = 0; bytes && similarity == VectorSimilarityFunction.DOT_PRODUCT && i < count; i++) {
            scores[i] /= 128f * 128 * query.length;
        }
        return finish(scores, count);
    }
}
