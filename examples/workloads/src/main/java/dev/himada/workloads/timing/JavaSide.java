package dev.himada.workloads.timing;

import ai.onnxruntime.OrtException;
import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatMatrix;
import dev.himada.workloads.Covariance;
import dev.himada.workloads.FashionMnist;
import dev.himada.workloads.KMeans;
import dev.himada.workloads.MiniLm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The process that runs Himada, or ONNX Runtime, with default settings and no tuning call. It reads the name of a task on each
 * line, and answers with its time in seconds.
 */
public final class JavaSide {
    private static final int CENTRES = 64;
    private static final int ITERATIONS = 5;
    private static final long TURN_NANOS = 30_000_000;

    private final boolean onnxRuntime;
    private final int threads;
    private final Map<Integer, AdaptiveEngine> engines = new HashMap<>();
    private final Map<String, Runnable> calls = new HashMap<>();
    private final List<FloatMatrix> images = new ArrayList<>();
    private @Nullable EmbeddingTasks embedding;

    private JavaSide(boolean onnxRuntime, int threads) {
        this.onnxRuntime = onnxRuntime;
        this.threads = threads;
    }

    public static void main(String[] args) throws IOException {
        JavaSide side = new JavaSide(args[0].equals("onnxruntime"), Integer.parseInt(args[1]));
        BufferedReader tasks = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = tasks.readLine()) != null; ) {
            System.out.println(side.run(line));
        }
    }

    private double run(String line) throws IOException {
        String[] words = line.split(" ", -1);
        int size = words.length > 1 ? Integer.parseInt(words[1]) : 0;
        return switch (words[0]) {
            case "first-seconds" -> embedding().firstSeconds();
            case "batches" -> embedding().batches(size);
            case "callers" -> embedding().callers(size);
            case "k-means" -> kMeans();
            case "covariance" -> covariance();
            default -> repeated(calls.computeIfAbsent(line, _ -> FamilyTasks.of(engine(threads), words[0], size)));
        };
    }

    private AdaptiveEngine engine(int count) {
        return engines.computeIfAbsent(
                count, _ -> AdaptiveEngine.builder().threads(count).start());
    }

    private EmbeddingTasks embedding() throws IOException {
        if (embedding == null) {
            embedding = new EmbeddingTasks(this::encoder, threads);
        }
        return embedding;
    }

    private Encoder encoder(int count) {
        try {
            return onnxRuntime ? new OnnxRuntimeEncoder(count) : new MiniLm(engine(count))::embed;
        } catch (IOException | OrtException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns the images, and a matrix of the same shape. */
    private List<FloatMatrix> images() throws IOException {
        if (images.isEmpty()) {
            FloatMatrix data = FashionMnist.images();
            images.addAll(
                    List.of(data, FloatMatrix.of(new float[data.rows() * data.cols()], data.rows(), data.cols())));
        }
        return images;
    }

    private double kMeans() throws IOException {
        FloatMatrix points = images().getFirst();
        long start = System.nanoTime();
        KMeans clustering = new KMeans(engine(threads), points, CENTRES);
        for (int i = 0; i < ITERATIONS; i++) {
            clustering.iterate();
        }
        return (double) (System.nanoTime() - start) / 1e9 / ITERATIONS;
    }

    private double covariance() throws IOException {
        List<FloatMatrix> matrices = images();
        long start = System.nanoTime();
        var _ = Covariance.of(engine(threads), matrices.getFirst(), matrices.getLast());
        return (double) (System.nanoTime() - start) / 1e9;
    }

    private static double repeated(Runnable call) {
        long start = System.nanoTime();
        long count = 0;
        while (System.nanoTime() - start < TURN_NANOS) {
            for (long end = count + 1 + count / 4; count < end; count++) {
                call.run();
            }
        }
        return (double) (System.nanoTime() - start) / 1e9 / (double) count;
    }
}
