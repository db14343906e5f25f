package dev.himada.lucene.scorers;

import dev.himada.FloatMetric;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import java.io.IOException;
import java.util.Arrays;
import org.apache.lucene.index.FloatVectorValues;
import org.apache.lucene.index.VectorSimilarityFunction;

/**
 * Scores the float vectors that an index writer has buffered, while more arrive. Each is an array of its own, so they are copied
 * into one matrix. Where that does not pay, they are scored one at a time instead.
 */
final class BufferedScorer extends BulkScorer {
    /** 128 MiB, which the writer does not count against its buffer. */
    private static final int MOST_ELEMENTS = 1 << 25;

    /** Longer vectors gain less from a call on a list than a second copy costs in the caches. */
    private static final int MOST_COLUMNS = 512;

    private final FloatVectorValues vectors;
    private final int cols;
    private final float[] query;
    private final Floats queryView;
    private final FloatMetric pair;
    private float[] copy = {};
    private FloatCorpus corpus;
    private int copied;

    BufferedScorer(VectorSimilarityFunction similarity, FloatVectorValues vectors) {
        super(similarity, vectors);
        this.vectors = vectors;
        this.cols = vectors.dimension();
        this.query = new float[cols];
        this.queryView = Floats.of(query);
        this.pair = engine.bindFloats(metric(), cols);
        this.corpus = FloatCorpus.of(FloatMatrix.of(copy, 0, cols));
    }

    @Override
    public void setScoringOrdinal(int node) throws IOException {
        System.arraycopy(vectors.vectorValue(node), 0, query, 0, cols);
    }

    @Override
    public float bulkScore(int[] nodes, float[] scores, int count) throws IOException {
        if (count > FEW_ROWS && cols <= MOST_COLUMNS && (copied == vectors.size() || copyNew())) {
            engine.score(metric(), queryView, corpus, nodes, count, scores);
        } else {
            for (int i = 0; i < count; i++) {
                scores[i] = pair.score(query, vectors.vectorValue(nodes[i]));
            }
        }
        return finish(scores, count);
    }

    /** Returns whether all vectors are in the copy now. */
    private boolean copyNew() throws IOException {
        long needed = (long) vectors.size() * cols;
        if (needed > MOST_ELEMENTS) {
            if (copy.length > 0) {
                resize(0);
            }
            return false;
        } else if (needed > copy.length) {
            resize((int) Math.min(needed + needed / 2, MOST_ELEMENTS));
        }
        for (; copied < vectors.size(); copied++) {
            System.arraycopy(vectors.vectorValue(copied), 0, copy, copied * cols, cols);
        }
        return true;
    }

    private void resize(int elements) {
        copy = Arrays.copyOf(copy, elements);
        corpus = FloatCorpus.of(FloatMatrix.of(copy, elements / cols, cols));
    }
}
