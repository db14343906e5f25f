package dev.himada.lucene;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.himada.AdaptiveEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.lucene.codecs.Codec;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.KnnByteVectorField;
import org.apache.lucene.document.KnnFloatVectorField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.VectorSimilarityFunction;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.KnnByteVectorQuery;
import org.apache.lucene.search.KnnFloatVectorQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.VectorScorer;
import org.apache.lucene.store.AlreadyClosedException;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.MMapDirectory;
import org.apache.lucene.store.NIOFSDirectory;
import org.apache.lucene.util.VectorUtil;
import org.apache.lucene.util.quantization.QuantizedByteVectorValues.ScalarEncoding;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the scores on a mapped index with Lucene's own, which score the same files when they are not mapped. */
class MappedIndexTest {
    private static final int DOCUMENTS = 300;
    private static final int DIMENSION = 67;

    private final Random random = new Random(18);

    @TempDir
    Path folder;

    private float[] vector(VectorSimilarityFunction similarity) {
        float[] vector = new float[DIMENSION];
        for (int i = 0; i < vector.length; i++) {
            vector[i] = (float) random.nextGaussian();
        }
        return similarity == VectorSimilarityFunction.DOT_PRODUCT ? VectorUtil.l2normalize(vector) : vector;
    }

    private byte[] bytes() {
        byte[] vector = new byte[DIMENSION];
        random.nextBytes(vector);
        return vector;
    }

    /** Writes two segments and merges them, with a field for each similarity. Some documents have no vector. */
    private void write(Path path, Codec codec) throws IOException {
        try (Directory directory = new MMapDirectory(path);
                IndexWriter writer = new IndexWriter(
                        directory, new IndexWriterConfig().setCodec(codec).setMaxBufferedDocs(200))) {
            for (int i = 0; i < DOCUMENTS; i++) {
                Document document = new Document();
                for (VectorSimilarityFunction similarity : VectorSimilarityFunction.values()) {
                    document.add(new KnnFloatVectorField("floats " + similarity, vector(similarity), similarity));
                    document.add(new KnnByteVectorField("bytes " + similarity, bytes(), similarity));
                }
                writer.addDocument(i % 50 == 7 ? new Document() : document);
            }
            writer.getConfig().getMergePolicy().setNoCFSRatio(0);
            writer.forceMerge(1);
        }
    }

    @ParameterizedTest
    @NullSource
    @EnumSource(ScalarEncoding.class)
    void scoresAndGraphsAreAsGoodAsLucenes(ScalarEncoding encoding) throws IOException {
        write(
                folder,
                encoding == null
                        ? HimadaLucene.codec()
                        : HimadaLucene.codec(HimadaLucene.quantizedHnsw(encoding, 16, 100)));
        try (DirectoryReader mapped = DirectoryReader.open(new MMapDirectory(folder));
                DirectoryReader read = DirectoryReader.open(new NIOFSDirectory(folder))) {
            for (VectorSimilarityFunction similarity : VectorSimilarityFunction.values()) {
                float[] query = vector(similarity);
                byte[] byteQuery = bytes();
                List<IntFunction<Query>> queries = List.of(
                        k -> new KnnFloatVectorQuery("floats " + similarity, query, k),
                        k -> new KnnByteVectorQuery("bytes " + similarity, byteQuery, k));
                for (IntFunction<Query> nearest : queries) {
                    ScoreDoc[] all = new IndexSearcher(read).search(nearest.apply(DOCUMENTS), DOCUMENTS).scoreDocs;
                    ScoreDoc[] found = new IndexSearcher(mapped).search(nearest.apply(20), 20).scoreDocs;
                    Map<Integer, Float> expected =
                            Stream.of(all).collect(Collectors.toMap(hit -> hit.doc, hit -> hit.score));
                    assertThat(found)
                            .hasSize(20)
                            .allSatisfy(hit ->
                                    assertThat(hit.score).isCloseTo(expected.get(hit.doc), withinPercentage(1e-3)));
                    assertThat(found[9].score).isGreaterThanOrEqualTo(all[14].score);
                }
            }
        }
    }

    @Test
    void anIndexOfStockLuceneIsSearchedOnTheGivenEngine(@TempDir Path home) throws IOException {
        write(folder, Codec.getDefault());
        assertThat(HimadaLucene.isActive()).isTrue();
        try (AdaptiveEngine engine = AdaptiveEngine.builder().home(home).start();
                DirectoryReader reader = DirectoryReader.open(new MMapDirectory(folder))) {
            HimadaLucene.useEngine(engine);
            assertThat(new IndexSearcher(reader)
                            .search(new KnnFloatVectorQuery("floats COSINE", vector(null), 5), 5)
                            .scoreDocs)
                    .hasSize(5);
            assertThat(engine.snapshot().buckets())
                    .anyMatch(bucket -> bucket.family().equals("score-cosine.f32"));
        } finally {
            HimadaLucene.useEngine(AdaptiveEngine.shared());
        }
    }

    @Test
    void aVectorFileThatIsTruncatedUnderAReaderOnlyThrows() throws IOException {
        write(folder, HimadaLucene.codec());
        try (DirectoryReader reader = DirectoryReader.open(new MMapDirectory(folder));
                Stream<Path> files = Files.list(folder)) {
            Query query = new KnnFloatVectorQuery("floats COSINE", vector(null), 5);
            assertThat(new IndexSearcher(reader).search(query, 5).scoreDocs).hasSize(5);

            Files.write(
                    files.filter(file -> file.toString().endsWith(".vec"))
                            .findFirst()
                            .orElseThrow(),
                    new byte[0]);

            assertThat(catchThrowable(() -> new IndexSearcher(reader).search(query, 5)))
                    .isInstanceOf(InternalError.class);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void closingAReaderDuringASearchOnlyThrows(boolean quantized) throws Exception {
        write(
                folder,
                quantized
                        ? HimadaLucene.codec(HimadaLucene.quantizedHnsw(ScalarEncoding.UNSIGNED_BYTE, 16, 100))
                        : HimadaLucene.codec());
        float[] query = vector(null);
        for (int round = 0; round < 25; round++) {
            DirectoryReader reader = DirectoryReader.open(new MMapDirectory(folder));
            VectorScorer scorer = reader.leaves()
                    .getFirst()
                    .reader()
                    .getFloatVectorValues("floats COSINE")
                    .scorer(query);
            scorer.iterator().nextDoc();
            CountDownLatch searching = new CountDownLatch(200);
            CompletableFuture<Throwable> search = CompletableFuture.supplyAsync(() -> catchThrowable(() -> {
                while (scorer.score() >= 0) {
                    searching.countDown();
                }
            }));
            assertThat(searching.await(1, TimeUnit.MINUTES)).isTrue();
            reader.close();
            assertThat(search.get()).isInstanceOf(AlreadyClosedException.class);
        }
    }
}
