package dev.himada.workloads.timing;

import dev.himada.AdaptiveEngine;
import dev.himada.Formula;
import dev.himada.api.Device;
import dev.himada.api.DoubleMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.api.ResidentDoubles;
import dev.himada.api.ResidentFloats;
import dev.himada.tools.workload.VoidCall;
import dev.himada.workloads.BlackScholes;
import dev.himada.workloads.Europarl;
import dev.himada.workloads.MiniLm;
import dev.himada.workloads.ResidentMiniLm;
import dev.himada.workloads.Wordpieces;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Jobs on resident buffers. {@code gpu.py} has the same ones, and each call waits for its result. */
final class GpuTasks {
    private static final int SENTENCES = 256;
    private static final int TOKENS = 64;
    private static final int ELEMENTS = 1 << 26;
    private static final int ROWS = 1_000_000;
    private static final int TOP = 10;

    private final AdaptiveEngine engine;
    private final Device device;
    private final Map<String, ResidentFloats> matrices = new HashMap<>();

    GpuTasks(AdaptiveEngine engine) {
        this.engine = engine;
        this.device = engine.device();
    }

    VoidCall call(String job, String variant) throws IOException {
        Runnable work = switch (job) {
            case "sentences" -> {
                ResidentMiniLm model = new ResidentMiniLm(engine, variant.equals("f32") ? null : Encoding.F16);
                List<int[]> sentences = sentences();
                Floats out = Floats.of(new float[SENTENCES * MiniLm.WIDTH]);
                yield () -> model.embed(sentences, out);
            }
            case "copy" -> () -> device.copy(vector("a"), vector("y"));
            case "chain" -> bind("y = tanh(a * b + a) * exp(-b)", "a", "b", "y")::run;
            case "black-scholes" ->
                bind(BlackScholes.FORMULA, "spot", "strike", "years", "call", "put")
                        .set("rate", 0.02)
                        .set("volatility", 0.3)::run;
            case "top-10" -> {
                ResidentFloats queries = matrix("queries", Integer.parseInt(variant), MiniLm.WIDTH, false);
                ResidentFloats corpus = matrix("corpus", ROWS, MiniLm.WIDTH, false);
                int[] ids = new int[queries.rows() * TOP];
                float[] scores = new float[ids.length];
                yield () -> device.topK(Metric.DOT, queries, corpus, TOP, ids, scores);
            }
            default -> {
                int n = Integer.parseInt(variant);
                yield () -> device.matmul(matrix("a", n, n, false), matrix("b", n, n, false), matrix("c", n, n, false));
            }
        };
        return () -> {
            work.run();
            device.synchronize();
        };
    }

    /** Real text is cut into sentences of one length, so that the peer needs no padding. */
    private static List<int[]> sentences() throws IOException {
        Wordpieces wordpieces = new Wordpieces();
        int[] text = Europarl.sentences(1000).stream()
                .map(wordpieces::of)
                .flatMapToInt(IntStream::of)
                .toArray();
        return IntStream.range(0, SENTENCES)
                .mapToObj(i -> Arrays.copyOfRange(text, i * TOKENS, (i + 1) * TOKENS))
                .toList();
    }

    private Formula.Binding bind(String text, String... arrays) {
        Formula.Binding binding = engine.formula(text).bind();
        Stream.of(arrays).forEach(name -> binding.set(name, vector(name)));
        return binding;
    }

    private ResidentFloats vector(String name) {
        return matrix(name, 1, ELEMENTS, true);
    }

    private ResidentFloats matrix(String name, int rows, int cols, boolean positive) {
        return matrices.computeIfAbsent(
                name + rows + positive,
                key -> device.upload(FloatMatrix.of(values(rows * cols, positive, key.hashCode()), rows, cols)));
    }

    /** Returns Gaussian values, or uniform ones from 0.5 to 1.5. */
    private static float[] values(int length, boolean positive, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = positive ? 0.5f + random.nextFloat() : (float) random.nextGaussian();
        }
        return values;
    }

    /** Says how near the embeddings are to the CPU's, and how the error of a product compares with that of the plain kernel. */
    String accuracy() throws IOException {
        List<int[]> sentences = sentences();
        FloatMatrix expected = FloatMatrix.of(new float[SENTENCES * MiniLm.WIDTH], SENTENCES, MiniLm.WIDTH);
        new MiniLm(engine).embed(sentences, expected);
        StringBuilder text = new StringBuilder();
        for (Encoding halves : Arrays.asList(null, Encoding.F16)) {
            float[] actual = new float[SENTENCES * MiniLm.WIDTH];
            new ResidentMiniLm(engine, halves).embed(sentences, Floats.of(actual));
            double least = IntStream.range(0, SENTENCES)
                    .mapToDouble(i -> engine.cosine(expected.row(i), Floats.of(actual, i * MiniLm.WIDTH, MiniLm.WIDTH)))
                    .min()
                    .orElseThrow();
            text.append(String.format(
                    Locale.ROOT,
                    "The least cosine to the CPU's embeddings is %.7f in %s. ",
                    least,
                    halves == null ? "f32" : "f16"));
        }
        String plain = engine.explainResident("matmul.f32", 1).selected();
        try (AdaptiveEngine other =
                AdaptiveEngine.builder().pin("matmul.f32", plain).start()) {
            for (int n : new int[] {2048, 4096}) {
                for (boolean positive : new boolean[] {false, true}) {
                    text.append(String.format(
                            Locale.ROOT,
                            "At %d^3 on %s values, %s has %.2fx the RMS error of %s. ",
                            n,
                            positive ? "positive" : "Gaussian",
                            engine.explainResident("matmul.f32", n).selected(),
                            error(device, n, positive) / error(other.device(), n, positive),
                            plain));
                }
            }
        }
        return text.toString();
    }

    private static double error(Device on, int n, boolean positive) {
        float[] a = values(n * n, positive, 1);
        float[] b = values(n * n, positive, 2);
        try (ResidentFloats x = on.upload(FloatMatrix.of(a, n, n));
                ResidentFloats y = on.upload(FloatMatrix.of(b, n, n));
                ResidentFloats c = on.allocateFloats(n, n);
                ResidentDoubles wideX = on.upload(widened(a, n));
                ResidentDoubles wideY = on.upload(widened(b, n));
                ResidentDoubles exact = on.allocateDoubles(n, n)) {
            on.matmul(x, y, c);
            on.matmul(wideX, wideY, exact);
            float[] actual = c.toArray();
            double[] expected = exact.toArray();
            return Math.sqrt(IntStream.range(0, actual.length)
                    .mapToDouble(i -> Math.pow(actual[i] - expected[i], 2))
                    .sum());
        }
    }

    private static DoubleMatrix widened(float[] values, int n) {
        return DoubleMatrix.of(
                IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray(), n, n);
    }
}
