package dev.himada.workloads.timing;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.workloads.MiniLm;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** The same model on ONNX Runtime, with its default optimisations. A batch is padded to its longest sentence. */
final class OnnxRuntimeEncoder implements Encoder {
    private final OrtEnvironment environment = OrtEnvironment.getEnvironment();
    private final OrtSession session;

    OnnxRuntimeEncoder(int threads, boolean int8) throws IOException, OrtException {
        environment.setTelemetry(false);
        try (InputStream in = Objects.requireNonNull(
                        MiniLm.class.getResourceAsStream(int8 ? "/all-minilm-l6-v2-q.onnx" : MiniLm.MODEL));
                OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
            options.setIntraOpNumThreads(threads);
            session = environment.createSession(in.readAllBytes(), options);
        }
    }

    @Override
    public void embed(List<int[]> sentences, FloatMatrix out) {
        int longest = sentences.stream().mapToInt(tokens -> tokens.length).max().orElseThrow();
        long[][] ids = new long[sentences.size()][longest];
        long[][] mask = new long[sentences.size()][longest];
        for (int i = 0; i < ids.length; i++) {
            int[] tokens = sentences.get(i);
            Arrays.setAll(ids[i], j -> j < tokens.length ? tokens[j] : 0);
            Arrays.fill(mask[i], 0, tokens.length, 1);
        }
        try (OnnxTensor first = OnnxTensor.createTensor(environment, ids);
                OnnxTensor second = OnnxTensor.createTensor(environment, mask);
                OnnxTensor types = OnnxTensor.createTensor(environment, new long[ids.length][longest]);
                OrtSession.Result result =
                        session.run(Map.of("input_ids", first, "attention_mask", second, "token_type_ids", types))) {
            float[] states = ((OnnxTensor) result.get(0)).getFloatBuffer().array();
            for (int i = 0; i < ids.length; i++) {
                pool(states, i * longest, sentences.get(i).length, out.row(i));
            }
        } catch (OrtException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void pool(float[] states, int firstToken, int tokens, Floats out) {
        float[] sums = new float[MiniLm.WIDTH];
        for (int token = firstToken; token < firstToken + tokens; token++) {
            for (int j = 0; j < sums.length; j++) {
                sums[j] += states[token * sums.length + j];
            }
        }
        double norm = Math.sqrt(IntStream.range(0, sums.length)
                .mapToDouble(j -> sums[j] * sums[j])
                .sum());
        for (int j = 0; j < sums.length; j++) {
            out.set(j, (float) (sums[j] / norm));
        }
    }
}
