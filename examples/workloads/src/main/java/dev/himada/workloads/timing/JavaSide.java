package dev.himada.workloads.timing;

import ai.onnxruntime.OrtException;
import dev.himada.AdaptiveEngine;
import dev.himada.api.Encoding;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.tools.timing.CallTurn;
import dev.himada.tools.timing.Turn;
import dev.himada.tools.workload.NarrowOperands;
import dev.himada.tools.workload.Operands;
import dev.himada.tools.workload.Values;
import dev.himada.tools.workload.Workload;
import dev.himada.workloads.Corpora;
import dev.himada.workloads.Covariance;
import dev.himada.workloads.FashionMnist;
import dev.himada.workloads.KMeans;
import dev.himada.workloads.MiniLm;
import dev.himada.workloads.Ridge;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The process that runs Himada, or a peer in Java, with default settings and no tuning call. It reads the name of a task on each
 * line, and answers with its time in nanoseconds.
 */
public final class JavaSide {
    private static final int ITERATIONS = 5;
    private static final Duration TURN = Duration.ofMillis(30);

    private final String library;
    private final int threads;
    private final Map<Integer, AdaptiveEngine> engines = new HashMap<>();
    private final Map<String, Turn> calls = new HashMap<>();
    private final Map<String, List<DoubleSupplier>> formulas = new HashMap<>();
    private final List<FloatMatrix> images = new ArrayList<>();
    private final Map<Corpora, PrefilterTasks> corpora = new EnumMap<>(Corpora.class);
    private @Nullable EmbeddingTasks embedding;
    private @Nullable LuceneTasks lucene;
    private @Nullable GpuTasks gpu;

    private JavaSide(String library, int threads) {
        this.library = library;
        this.threads = threads;
    }

    public static void main(String[] args) throws IOException {
        JavaSide side = new JavaSide(args[0], Integer.parseInt(args[1]));
        BufferedReader tasks = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = tasks.readLine()) != null; ) {
            System.out.println(
                    switch (line) {
                        case "device" ->
                            "device " + side.engine(side.threads).device().name();
                        case "ridge-weights" -> "weights " + side.ridgeWeights();
                        case "gpu-accuracy" -> "accuracy " + side.gpu().accuracy();
                        case "hnsw-recall" ->
                            "recall "
                                    + Recall.text(
                                            Objects.requireNonNull(side.lucene).recall());
                        default -> "nanos " + side.run(line);
                    });
        }
    }

    private double run(String line) throws IOException {
        String[] words = line.split(" ", -1);
        int size = words[words.length - 1].matches("\\d+") ? Integer.parseInt(words[words.length - 1]) : 0;
        return switch (words[0]) {
            case "first-seconds" -> embedding().firstSeconds();
            case "batches" -> embedding().batches(size);
            case "callers" -> embedding().callers(size);
            case "k-means" -> kMeans(size);
            case "covariance" -> covariance();
            case "ridge" -> {
                FloatMatrix data = images().getFirst();
                int[] labels = FashionMnist.labels();
                long start = System.nanoTime();
                var unused = Ridge.fit(engine(threads), data, labels, Ridge.CLASSES, Ridge.PENALTY);
                yield (double) (System.nanoTime() - start);
            }
            case "hnsw-index" -> {
                lucene = new LuceneTasks(Corpora.named(words[1]), size, library.startsWith("himada"));
                yield lucene.index();
            }
            case "adding" -> {
                StoreTasks stores = stores(words, size);
                long start = System.nanoTime();
                var unused = stores.fill(words[2]);
                yield (double) (System.nanoTime() - start);
            }
            case "hnsw-search" -> Objects.requireNonNull(lucene).search();

            default -> {
                if (!calls.containsKey(line)) {
                    calls.put(line, new CallTurn(call(words, size), TURN));
                }
                yield Objects.requireNonNull(calls.get(line)).take();
            }
        };
    }

    private DoubleSupplier call(String[] words, int size) throws IOException {
        return switch (words[0]) {
            case "plain", "prefilter" -> searches(Corpora.named(words[1])).search(words[0].equals("prefilter"));
            case "batch", "prefiltered-batch" ->
                searches(Corpora.named(words[1]))
                        .batch(Metric.valueOf(words[2]), !words[0].equals("batch"), Integer.parseInt(words[3]), size);

            case "LangChain4j", "Spring-AI" -> stores(words, size).fill(words[0]);
            case "attention", "causal-attention", "attention-by-calls" ->
                AttentionTasks.of(engine(threads), words[0], size);
            case "formula", "formula-loop" -> formula(words, size);
            case "decoding" -> AttentionTasks.decoding(engine(threads), words[1]);
            case "solve" -> SolveTasks.of(words[1], size).on(engine(threads));
            case "ejml" -> SolveTasks.of(words[1], size).ejml(threads);
            case "ojalgo" -> SolveTasks.of(words[1], size).ojAlgo(threads);
            case "gpu" -> gpu().call(words[1], words[2]);
            case "loop" ->
                Operands.of(Workload.parse(words[1] + " " + words[2]), Storage.HEAP)
                        .plainLoop();
            case "tuned" -> {
                Storage storage = Storage.valueOf(words[1]);
                Workload work = Workload.parse(words[2] + " " + words[3]);
                engine(threads).tune(work.family(), storage, work.sides());
                yield Operands.of(work, storage).call(engine(threads));
            }
            case "product" ->
                Layers.inTurn(
                        words[1],
                        () -> family("matmul-" + words[1].replace("f32", "packed") + " 1x" + Layers.DEPTH + "x"
                                + Layers.WIDTH));
            case "lucene" -> NarrowPeers.lucene(words[1], size);
            case "simsimd" -> NarrowPeers.simsimd(words[1], size);
            case "jlama" ->
                NarrowPeers.jlama(
                        words[1], threads, engine(threads).variants("dot.f32").contains("native-avx512"));
            default -> family(String.join(" ", words));
        };
    }

    /** Returns a call such as {@code matmul-bf16 128x384x1536}, on random values. */
    private DoubleSupplier family(String task) {
        Operands operands = Operands.of(Workload.parse(task), Storage.HEAP);
        if (operands instanceof NarrowOperands) {
            operands.fill(Values.RANDOM, engine(threads));
        }
        return operands.call(engine(threads));
    }

    /** A formula and its loop are made together, so that they share their arrays and so their alignment. */
    private DoubleSupplier formula(String[] words, int size) {
        FormulaCase formula = FormulaCase.valueOf(words[1]);
        List<DoubleSupplier> both = formulas.computeIfAbsent(words[1] + words[2] + size, absent -> {
            if (words[2].equals("f32")) {
                FormulaTasksF32 tasks = new FormulaTasksF32(formula, size);
                return List.of(tasks.on(engine(threads)), tasks.loop());
            }
            FormulaTasksF64 tasks = new FormulaTasksF64(formula, size);
            return List.of(tasks.on(engine(threads)), tasks.loop());
        });
        return words[0].equals("formula") ? both.getFirst() : both.getLast();
    }

    private StoreTasks stores(String[] words, int size) throws IOException {
        return new StoreTasks(Corpora.named(words[1]), size, library.equals("himada"));
    }

    private PrefilterTasks searches(Corpora corpus) throws IOException {
        if (!corpora.containsKey(corpus)) {
            corpora.put(corpus, new PrefilterTasks(engine(threads), corpus));
        }
        return Objects.requireNonNull(corpora.get(corpus));
    }

    private AdaptiveEngine engine(int count) {
        return engines.computeIfAbsent(
                count, absent -> AdaptiveEngine.builder().threads(count).start());
    }

    private GpuTasks gpu() {
        if (gpu == null) {
            gpu = new GpuTasks(engine(threads));
        }
        return gpu;
    }

    private EmbeddingTasks embedding() throws IOException {
        if (embedding == null) {
            embedding = new EmbeddingTasks(this::encoder, threads);
        }
        return embedding;
    }

    private Encoder encoder(int count) {
        try {
            boolean int8 = library.endsWith("-int8");
            if (library.startsWith("onnxruntime")) {
                return new OnnxRuntimeEncoder(count, int8);
            }
            return (int8 ? new MiniLm(engine(count), Encoding.INT8) : new MiniLm(engine(count)))::embed;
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

    private double kMeans(int centres) throws IOException {
        FloatMatrix points = images().getFirst();
        long start = System.nanoTime();
        KMeans clustering = new KMeans(engine(threads), points, centres);
        for (int i = 0; i < ITERATIONS; i++) {
            clustering.iterate();
        }
        return (double) (System.nanoTime() - start) / ITERATIONS;
    }

    private String ridgeWeights() throws IOException {
        FloatMatrix weights =
                Ridge.fit(engine(threads), FashionMnist.images(), FashionMnist.labels(), Ridge.CLASSES, Ridge.PENALTY);
        return IntStream.range(0, weights.rows() * weights.cols())
                .mapToObj(i -> Float.toString(weights.get(i / weights.cols(), i % weights.cols())))
                .collect(Collectors.joining(","));
    }

    private double covariance() throws IOException {
        List<FloatMatrix> matrices = images();
        long start = System.nanoTime();
        var unused = Covariance.of(engine(threads), matrices.getFirst(), matrices.getLast());
        return (double) (System.nanoTime() - start);
    }
}
