package dev.himada.lucene.scorers;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.apache.lucene.codecs.hnsw.FlatVectorScorerUtil;
import org.apache.lucene.codecs.hnsw.FlatVectorsScorer;
import org.apache.lucene.codecs.lucene95.HasIndexSlice;
import org.apache.lucene.index.FloatVectorValues;
import org.apache.lucene.index.KnnVectorValues;
import org.apache.lucene.index.VectorSimilarityFunction;
import org.apache.lucene.util.hnsw.RandomVectorScorer;
import org.apache.lucene.util.hnsw.RandomVectorScorerSupplier;
import org.apache.lucene.util.quantization.BaseQuantizedByteVectorValues;
import org.jspecify.annotations.Nullable;

/** Chooses the scorer for vectors that are not quantised. Those that are not mapped in one piece are left to Lucene. */
public final class PlainScorers implements FlatVectorsScorer {
    private final FlatVectorsScorer stock = FlatVectorScorerUtil.getLucene99FlatVectorsScorer();

    private static @Nullable MemorySegment mapped(KnnVectorValues values) throws IOException {
        return values instanceof BaseQuantizedByteVectorValues
                ? null
                : BulkScorer.mapped(values, values.getVectorByteLength());
    }

    @Override
    public RandomVectorScorerSupplier getRandomVectorScorerSupplier(
            VectorSimilarityFunction similarity, KnnVectorValues values) throws IOException {
        MemorySegment memory = mapped(values);
        if (memory != null) {
            return new BulkScorer.Source(
                    () -> new MappedScorer(similarity, values, memory, new float[values.dimension()]));
        }
        // A writer asks before its first vector has come.
        return values instanceof FloatVectorValues floats && values.size() == 0 && !(values instanceof HasIndexSlice)
                ? new BulkScorer.Source(() -> new BufferedScorer(similarity, floats))
                : stock.getRandomVectorScorerSupplier(similarity, values);
    }

    @Override
    public RandomVectorScorer getRandomVectorScorer(
            VectorSimilarityFunction similarity, KnnVectorValues values, float[] target) throws IOException {
        FlatVectorsScorer.checkDimensions(target.length, values.dimension());
        MemorySegment memory = mapped(values);
        return memory == null
                ? stock.getRandomVectorScorer(similarity, values, target)
                : new MappedScorer(similarity, values, memory, target.clone());
    }

    @Override
    public RandomVectorScorer getRandomVectorScorer(
            VectorSimilarityFunction similarity, KnnVectorValues values, byte[] target) throws IOException {
        FlatVectorsScorer.checkDimensions(target.length, values.dimension());
        MemorySegment memory = mapped(values);
        if (memory == null) {
            return stock.getRandomVectorScorer(similarity, values, target);
        }
        float[] query = new float[target.length];
        for (int i = 0; i < query.length; i++) {
            query[i] = target[i];
        }
        return new MappedScorer(similarity, values, memory, query);
    }

    @Override
    public String toString() {
        return "Himada(" + stock + ")";
    }
}
