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

    private static @Nullable MemorySegment mapped(KnnVectorValues values) throws IOException {
        return values instanceof QuantizedByteVectorValues codes
                        && codes.size() > 0
                        && !codes.getScalarEncoding().isAsymmetric()
                ? BulkScorer.mapped(codes, QuantizedScorer.recordBytes(codes))
                : null;
    }

    @Override
    public RandomVectorScorerSupplier getRandomVectorScorerSupplier(
            VectorSimilarityFunction similarity, KnnVectorValues values) throws IOException {
        MemorySegment memory = mapped(values);
        return memory != null && values instanceof QuantizedByteVectorValues codes
                ? new BulkScorer.Source(() -> new QuantizedScorer(similarity, codes, memory))
                : super.getRandomVectorScorerSupplier(similarity, values);
    }

    @Override
    public RandomVectorScorer getRandomVectorScorer(
            VectorSimilarityFunction similarity, KnnVectorValues values, float[] target) throws IOException {
        MemorySegment memory = mapped(values);
        if (memory != null && values instanceof QuantizedByteVectorValues codes) {
            FlatVectorsScorer.checkDimensions(target.length, values.dimension());
            QuantizedScorer scorer = new QuantizedScorer(similarity, codes, memory);
            scorer.quantize(target.clone(), codes);
            return scorer;
        }
        return super.getRandomVectorScorer(similarity, values, target);
    }
}
