package dev.himada.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import com.sun.net.httpserver.HttpServer;
import dev.himada.AdaptiveEngine;
import dev.himada.Snapshot;
import dev.himada.api.FloatMatrix;
import dev.himada.examples.SearchService.Hit;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
    /** The four vectors of two dimensions that docs/search-service.md starts with. */
    private static final float[] VECTORS = {4, 3, 0, 2, 3, 4, 0, -1};

    @TempDir
    Path folder;

    static String printedBy(Executable example) throws Throwable {
        PrintStream original = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        try {
            example.execute();
        } finally {
            System.setOut(original);
        }
        return printed.toString(StandardCharsets.UTF_8);
    }

    @Test
    void theSearchFindsTheRowThatTheQueryCameFrom() throws Throwable {
        assertThat(printedBy(() -> NearestNeighbours.main(new String[0])))
                .startsWith("row 12345")
                .hasLineCount(5);
    }

    @Test
    void theNetworkClassifiesEveryPoint() throws Throwable {
        assertThat(printedBy(() -> TwoLayerNetwork.main(new String[0]))).startsWith("1000 of 1000");
    }

    @Test
    void theFirstExampleIsRight() throws Throwable {
        String printed = printedBy(() -> Manual.main(new String[0]));
        assertThat(printed).isEqualToIgnoringNewLines("32.0");
    }

    @Test
    void theServiceAnswersEveryQuery() throws Throwable {
        assertThat(printedBy(() -> TracedService.main(new String[0]))).startsWith("10000 queries answered");
    }

    @Test
    void theOwnFamilyCountsBits() throws Throwable {
        assertThat(printedBy(() -> OwnKernels.main(new String[0])))
                .containsPattern("^5120 bits, counted by .*(stream|bitset)");
    }

    @Test
    void theSearchServiceRanksByCosine() throws IOException {
        try (AdaptiveEngine engine = scalarEngine(folder)) {
            SearchService service = new SearchService(engine, mappedVectors());
            List<Hit> hits = service.search(new float[] {0, 5}, 2);
            assertThat(hits).extracting(Hit::row).containsExactly(1, 2);
            assertThat(hits.get(1).score()).isCloseTo(0.8f, within(1e-4f));
        }
    }

    @Test
    void aBatchKeepsItsQueriesApartWhenKExceedsTheCorpus() throws IOException {
        try (AdaptiveEngine engine = scalarEngine(folder)) {
            SearchService service = new SearchService(engine, mappedVectors());
            FloatMatrix queries = FloatMatrix.of(new float[] {0, 5, 0, -5}, 2, 2);
            List<List<Hit>> results = service.searchBatch(queries, 6);
            assertThat(results).hasSize(2);
            assertThat(results.get(0)).extracting(Hit::row).containsExactly(1, 2, 0, 3);
            assertThat(results.get(1)).extracting(Hit::row).containsExactly(3, 0, 2, 1);
        }
    }

    @Test
    void aFilteredSearchReturnsOnlyAllowedRows() throws IOException {
        BitSet allowed = new BitSet();
        allowed.set(0);
        allowed.set(3);
        try (AdaptiveEngine engine = scalarEngine(folder)) {
            SearchService service = new SearchService(engine, mappedVectors());
            List<Hit> hits = service.searchAmong(allowed, new float[] {0, 5}, 3);
            assertThat(hits).extracting(Hit::row).containsExactly(0, 3);
        }
    }

    @Test
    void aFileThatEndsInsideAVectorIsRefused() throws IOException {
        Path file = vectorFile();
        assertThatIllegalArgumentException().isThrownBy(() -> SearchService.load(file, 3));
    }

    @Test
    void theSearchServiceAnswersOverHttpFromTheBucketThatItTuned() throws Exception {
        AdaptiveEngine engine = scalarEngine(folder);
        HttpServer server = SearchService.start(engine, mappedVectors(), 0);
        try {
            HttpResponse<String> answer = post(server, "0,5");
            assertThat(answer.statusCode()).isEqualTo(200);
            assertThat(answer.body()).isEqualTo("1 1.000\n2 0.800\n0 0.600\n3 -1.000\n");
            assertThat(post(server, "1,2,3").statusCode()).isEqualTo(400);
            assertThat(post(server, "1,two").statusCode()).isEqualTo(400);

            List<Snapshot.Bucket> buckets = engine.snapshot().buckets();
            assertThat(buckets).extracting(Snapshot.Bucket::family).containsOnlyOnce("score-cosine.f32");
        } finally {
            SearchService.stop(server, engine);
        }
    }

    static AdaptiveEngine scalarEngine(Path home) {
        return AdaptiveEngine.builder().home(home).backends("scalar").start();
    }

    private Path vectorFile() throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(VECTORS.length * Float.BYTES);
        bytes.order(ByteOrder.nativeOrder()).asFloatBuffer().put(VECTORS);
        return Files.write(folder.resolve("vectors.f32"), bytes.array());
    }

    private FloatMatrix mappedVectors() throws IOException {
        return SearchService.load(vectorFile(), 2);
    }

    private static HttpResponse<String> post(HttpServer server, String body) throws Exception {
        InetSocketAddress address = server.getAddress();
        URI uri = new URI("http", null, address.getHostString(), address.getPort(), "/search", null, null);
        HttpRequest.BodyPublisher content = HttpRequest.BodyPublishers.ofString(body);
        HttpRequest request = HttpRequest.newBuilder(uri).POST(content).build();
        HttpClient.Builder direct = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY);
        try (HttpClient client = direct.version(HttpClient.Version.HTTP_1_1).build()) {
            return client.send(request, HttpResponse.BodyHandlers.ofString());
        }
    }
}
