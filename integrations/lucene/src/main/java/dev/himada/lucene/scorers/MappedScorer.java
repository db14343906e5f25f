package dev.himada.lucene.scorers;

import dev.himada.FloatMetric;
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
import org.jspecify.annotations.Nullable;

/** Scores float or byte vectors where they lie in the mapped index. */
final class MappedScorer extends BulkScorer {
    private final MemorySegment memory;
    private final boolean bytes;
    private final FloatCorpus corpus;
    private final float[] query;
    private final Floats queryView;

    /** It is made only for building a graph. A search keeps to one kernel, so that equal vectors get equal scores. */
    private @Nullable FloatMetric pair;

    private float[] row = {};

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
        if (pair == null && !bytes) {
            pair = engine.bindFloats(metric(), query.length);
            row = new float[query.length];
        }
        try {
            read(node, query);
        } catch (IllegalStateException e) {
            throw closed(memory, e);
        }
    }

    private void read(int node, float[] into) {
        long start = (long) node * into.length;
        if (!bytes) {
            MemorySegment.copy(memory, ValueLayout.JAVA_FLOAT_UNALIGNED, start * Float.BYTES, into, 0, into.length);
        }
        for (int i = 0; bytes && i < into.length; i++) {
            into[i] = memory.get(ValueLayout.JAVA_BYTE, start + i);
        }
    }

    @Override
    public float bulkScore(int[] nodes, float[] scores, int count) {
        try {
            if (pair == null || count > FEW_ROWS) {
                engine.score(metric(), queryView, corpus, nodes, count, scores);
            } else {
                for (int i = 0; i < count; i++) {
                    read(nodes[i], row);
                    scores[i] = pair.score(query, row);
                }
            }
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
