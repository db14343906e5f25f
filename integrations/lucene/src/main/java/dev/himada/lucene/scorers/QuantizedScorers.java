package dev.himada.lucene.scorers;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.apache.lucene.codecs.hnsw.FlatVectorsScorer;
import org.apache.lucene.codecs.lucene104.Lucene104ScalarQuantizedVectorScorer;
import org.apache.lucene.index.KnnVectorValues;
import org.apache.lucene.index.VectorSimilarityFunction;
import org.apache.lucene.util.hnsw.RandomVectorScorer;
import org.apache.lucene.util.hnsw.RandomVectorScorerSupplier;
import org.apache.lucene.util.quantization.QuantizedByteVectorValues;
import org.jspecify.annotations.Nullable;

/** Chooses the scorer for quantised vectors. Those of one or two bits, and those that are not mapped in one piece, are left to Lucene. */
public final class QuantizedScorers extends Lucene104ScalarQuantizedVectorScorer {
    public QuantizedScorers() {
        super(new PlainScorers());
    }

    private static @Nullable MemorySegment mapped(QuantizedByteVectorValues values) throws IOException {
        return values.size() == 0 || values.getScalarEncoding().isAsymmetric()
                ? null
                : BulkScorer.mapped(values, QuantizedScorer.recordBytes(values));
    }

    @Override
    public RandomVectorScorerSupplier getRandomVectorScorerSupplier(
            VectorSimilarityFunction similarity, KnnVectorValues values) throws IOException {
        return values instanceof QuantizedByteVectorValues codes && mapped(codes) instanceof MemorySegment memory
                ? new BulkScorer.Source(() -> new QuantizedScorer(similarity, codes, memory))
                : super.getRandomVectorScorerSupplier(similarity, values);
    }

    @Override
    public RandomVectorScorer getRandomVectorScorer(
            VectorSimilarityFunction similarity, KnnVectorValues values, float[] target) throws IOException {
        if (values instanceof QuantizedByteVectorValues codes && mapped(codes) instanceof MemorySegment memory) {
            FlatVectorsScorer.checkDimensions(target.length, values.dimension());
            QuantizedScorer scorer = new QuantizedScorer(similarity, codes, memory);
            scorer.quantize(target.clone(), codes);
            return scorer;
        }
        return super.getRandomVectorScorer(similarity, values, target);
    }
}
