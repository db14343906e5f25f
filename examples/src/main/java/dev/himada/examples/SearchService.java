package dev.himada.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;

/** Serves exact cosine search over a file of vectors. The guide docs/search-service.md explains each step. */
final class SearchService {
    private static final int HITS_PER_REQUEST = 10;
    private static final int MAX_REQUEST_BYTES = 1 << 20;

    record Hit(int row, float score) {}

    private final AdaptiveEngine engine;
    private final FloatCorpus corpus;

    SearchService(AdaptiveEngine engine, FloatMatrix vectors) {
        float[] norms = new float[vectors.rows()];
        for (int row = 0; row < norms.length; row++) {
            norms[row] = engine.norm(vectors.row(row));
        }
        this.engine = engine;
        this.corpus = FloatCorpus.of(vectors).withNorms(Floats.of(norms));
    }

    public static void main(String[] args) throws IOException {
        if (args.length != 3) {
            System.err.println("usage: SearchService FILE DIMENSIONS PORT");
            System.exit(2);
        }
        FloatMatrix vectors = load(Path.of(args[0]), Integer.parseInt(args[1]));
        AdaptiveEngine engine = AdaptiveEngine.start();
        HttpServer server = start(engine, vectors, Integer.parseInt(args[2]));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server, engine)));
        System.out.println("Listening on port " + server.getAddress().getPort());
    }

    /** Maps a file of raw floats, in the machine's byte order, as a matrix with one vector in each row. */
    static FloatMatrix load(Path file, int dimensions) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            Floats values = Floats.of(channel.map(MapMode.READ_ONLY, 0, channel.size(), Arena.ofAuto()));
            if (values.length() % dimensions != 0) {
                throw new IllegalArgumentException(file + " ends inside a vector of " + dimensions);
            }
            return FloatMatrix.of(values, Math.toIntExact(values.length() / dimensions), dimensions);
        }
    }

    /** Tunes single queries over these mapped vectors, and then starts to accept requests from this machine. */
    static HttpServer start(AdaptiveEngine engine, FloatMatrix vectors, int port) throws IOException {
        SearchService service = new SearchService(engine, vectors);
        engine.tune("score-cosine.f32", Storage.MAPPED, 1, vectors.cols(), vectors.rows());

        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        server.createContext("/search", service::handle);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();
        return server;
    }

    static void stop(HttpServer server, AdaptiveEngine engine) {
        server.stop(1); // Requests in progress get one second to finish.
        engine.close();
    }

    List<Hit> search(float[] query, int k) {
        int[] ids = new int[k];
        float[] scores = new float[k];
        int found = engine.topK(Metric.COSINE, Floats.of(query), corpus, ids, scores);
        return hits(ids, scores, 0, found);
    }

    List<List<Hit>> searchBatch(FloatMatrix queries, int k) {
        int[] ids = new int[queries.rows() * k];
        float[] scores = new float[ids.length];
        int found = engine.topK(Metric.COSINE, queries, corpus, k, ids, scores);
        List<List<Hit>> results = new ArrayList<>();
        for (int q = 0; q < queries.rows(); q++) {
            results.add(hits(ids, scores, q * k, found));
        }
        return results;
    }

    List<Hit> searchAmong(BitSet allowed, float[] query, int k) {
        int[] ids = new int[k];
        float[] scores = new float[k];
        int found = engine.topK(Metric.COSINE, Floats.of(query), corpus.withFilter(allowed), ids, scores);
        return hits(ids, scores, 0, found);
    }

    private static List<Hit> hits(int[] ids, float[] scores, int start, int count) {
        List<Hit> hits = new ArrayList<>();
        for (int i = start; i < start + count; i++) {
            hits.add(new Hit(ids[i], scores[i]));
        }
        return hits;
    }

    private void handle(HttpExchange exchange) throws IOException {
        String body = new String(exchange.getRequestBody().readNBytes(MAX_REQUEST_BYTES), UTF_8);
        try {
            reply(exchange, 200, format(search(parse(body), HITS_PER_REQUEST)));
        } catch (IllegalArgumentException e) {
            reply(exchange, 400, e.getMessage() + "\n");
        }
    }

    private static float[] parse(String commaSeparated) {
        String[] cells = commaSeparated.split(",", -1);
        float[] vector = new float[cells.length];
        for (int i = 0; i < cells.length; i++) {
            vector[i] = Float.parseFloat(cells[i]);
        }
        return vector;
    }

    private static String format(List<Hit> hits) {
        StringBuilder lines = new StringBuilder();
        for (Hit hit : hits) {
            lines.append(String.format(Locale.ROOT, "%d %.3f\n", hit.row(), hit.score()));
        }
        return lines.toString();
    }

    private static void reply(HttpExchange exchange, int status, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        try (exchange) {
            exchange.sendResponseHeaders(status, bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }
}
