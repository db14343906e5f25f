package dev.himada.workloads.timing;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.lucene.HimadaLucene;
import dev.himada.workloads.Corpora;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.codecs.Codec;
import org.apache.lucene.codecs.KnnVectorsFormat;
import org.apache.lucene.codecs.lucene104.Lucene104Codec;
import org.apache.lucene.codecs.lucene104.Lucene104HnswScalarQuantizedVectorsFormat;
import org.apache.lucene.codecs.lucene99.Lucene99HnswVectorsFormat;
import org.apache.lucene.document.KnnFloatVectorField;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.VectorSimilarityFunction;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.KnnFloatVectorQuery;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.store.MMapDirectory;
import org.apache.lucene.util.quantization.QuantizedByteVectorValues.ScalarEncoding;
import org.jspecify.annotations.Nullable;

/** Builds an HNSW index with Lucene's default settings, merges it into one segment, and searches it. */
final class LuceneTasks {
    private static final int DOCUMENTS = 50_000;
    private static final int K = 10;
    private static final int CANDIDATES = 100;

    private final FloatCorpus all;
    private final float[][] rows;
    private final float[][] queries;
    private final VectorSimilarityFunction similarity;
    private final Codec codec;
    private final Path folder = Files.createTempDirectory("himada-lucene");
    private @Nullable IndexSearcher searcher;

    /** Takes 32, 8 or 4 bits. */
    LuceneTasks(Corpora corpus, int bits, boolean himada) throws IOException {
        FloatMatrix data = corpus.load();
        this.all = FloatCorpus.of(data.slice(0, 0, DOCUMENTS, data.cols()));
        this.rows = Corpora.arrays(data, 0, DOCUMENTS);
        this.queries = Corpora.arrays(data, data.rows() - 1000, 1000);
        this.similarity =
                corpus == Corpora.FASHION ? VectorSimilarityFunction.EUCLIDEAN : VectorSimilarityFunction.DOT_PRODUCT;
        var encoding = bits == 4 ? ScalarEncoding.PACKED_NIBBLE : ScalarEncoding.UNSIGNED_BYTE;
        KnnVectorsFormat format = bits == 32
                ? (himada ? HimadaLucene.hnsw(16, 100) : new Lucene99HnswVectorsFormat())
                : himada
                        ? HimadaLucene.quantizedHnsw(encoding, 16, 100)
                        : new Lucene104HnswScalarQuantizedVectorsFormat(encoding, 16, 100);
        this.codec = new Lucene104Codec() {
            @Override
            public KnnVectorsFormat getKnnVectorsFormatForField(String field) {
                return format;
            }
        };
        folder.toFile().deleteOnExit();
    }

    double index() throws IOException {
        long start = System.nanoTime();
        MMapDirectory directory = new MMapDirectory(folder);
        try (IndexWriter writer = new IndexWriter(directory, new IndexWriterConfig().setCodec(codec))) {
            for (int i = 0; i < rows.length; i++) {
                writer.addDocument(
                        List.of(new KnnFloatVectorField("vector", rows[i], similarity), new StoredField("row", i)));
            }
            writer.forceMerge(1);
        }
        double nanos = (double) (System.nanoTime() - start);
        Stream.of(directory.listAll())
                .forEach(name -> folder.resolve(name).toFile().deleteOnExit());
        searcher = new IndexSearcher(DirectoryReader.open(directory));
        return nanos;
    }

    private ScoreDoc[] nearest(float[] query) throws IOException {
        return Objects.requireNonNull(searcher)
                .search(new KnnFloatVectorQuery("vector", query, CANDIDATES), K)
                .scoreDocs;
    }

    double search() throws IOException {
        long start = System.nanoTime();
        for (float[] query : queries) {
            nearest(query);
        }
        return (double) (System.nanoTime() - start) / queries.length;
    }

    double recall() throws IOException {
        int right = 0;
        int asked = 200;
        for (float[] query : List.of(queries).subList(0, asked)) {
            int[] best = new int[K];
            AdaptiveEngine.shared()
                    .topK(
                            similarity == VectorSimilarityFunction.EUCLIDEAN ? Metric.SQUARED_DISTANCE : Metric.DOT,
                            Floats.of(query),
                            all,
                            best,
                            new float[K]);
            for (ScoreDoc hit : nearest(query)) {
                int row = Objects.requireNonNull(searcher)
                        .storedFields()
                        .document(hit.doc)
                        .getField("row")
                        .numericValue()
                        .intValue();
                right += IntStream.of(best).anyMatch(id -> id == row) ? 1 : 0;
            }
        }
        return (double) right / asked / K;
    }
}
