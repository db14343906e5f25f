package dev.himada.workloads;

import dev.himada.AdaptiveEngine;
import dev.himada.AttentionLayout;
import dev.himada.api.Activation;
import dev.himada.api.Encoding;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatWeights;
import dev.himada.api.Floats;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The sentence encoder all-MiniLM-L6-v2. One thread at a time may use an instance, because it reuses its buffers. */
public final class MiniLm {
    public static final String MODEL = "/all-minilm-l6-v2.onnx";
    public static final int WIDTH = 384;
    static final int HEADS = 12;
    static final int LAYERS = 6;
    static final float EPSILON = 1e-12f;

    private record Dense(FloatWeights weights, Floats bias) {
        static Dense of(OnnxWeights model, Function<FloatMatrix, FloatWeights> packer, String name) {
            return new Dense(packer.apply(model.matrix(name + ".weight")), model.vector(name + ".bias"));
        }
    }

    private record Norm(Floats gain, Floats shift) {
        static Norm of(OnnxWeights model, String name) {
            return new Norm(model.vector(name + ".LayerNorm.weight"), model.vector(name + ".LayerNorm.bias"));
        }
    }

    private record Layer(Dense query, Dense key, Dense value, Dense mix, Norm mixed, Dense up, Dense down, Norm done) {
        static Layer of(OnnxWeights model, Function<FloatMatrix, FloatWeights> packer, String name) {
            return new Layer(
                    Dense.of(model, packer, name + "attention.self.query"),
                    Dense.of(model, packer, name + "attention.self.key"),
                    Dense.of(model, packer, name + "attention.self.value"),
                    Dense.of(model, packer, name + "attention.output.dense"),
                    Norm.of(model, name + "attention.output"),
                    Dense.of(model, packer, name + "intermediate.dense"),
                    Dense.of(model, packer, name + "output.dense"),
                    Norm.of(model, name + "output"));
        }
    }

    private final AdaptiveEngine engine;
    private final FloatMatrix words;
    private final FloatMatrix positions;
    private final Norm embedded;
    private final List<Layer> layers;
    private float[] buffer = {};

    public MiniLm(AdaptiveEngine engine) throws IOException {
        this(engine, FloatWeights::pack);
    }

    /** Loads the model with narrow weights. */
    public MiniLm(AdaptiveEngine engine, Encoding encoding) throws IOException {
        this(engine, matrix -> FloatWeights.pack(matrix, encoding));
    }

    private MiniLm(AdaptiveEngine engine, Function<FloatMatrix, FloatWeights> packer) throws IOException {
        this.engine = engine;
        OnnxWeights model = weights();
        words = model.matrix("embeddings.word_embeddings.weight");
        positions = model.matrix("embeddings.position_embeddings.weight");
        engine.add(
                positions,
                model.matrix("embeddings.token_type_embeddings.weight").row(0),
                positions);
        embedded = Norm.of(model, "embeddings");
        layers = IntStream.range(0, LAYERS)
                .mapToObj(i -> Layer.of(model, packer, "encoder.layer." + i + "."))
                .toList();
    }

    /** Writes a unit vector for each sentence of tokens. The sentences are laid end to end, so none is padded. */
    public void embed(List<int[]> sentences, FloatMatrix out) {
        int[] lengths = sentences.stream().mapToInt(tokens -> tokens.length).toArray();
        int tokens = IntStream.of(lengths).sum();
        int size = tokens * WIDTH;
        buffer = buffer.length < 6 * size ? new float[6 * size] : buffer;
        Floats state = Floats.of(buffer, 0, size);
        Floats change = Floats.of(buffer, size, size);
        Floats wide = Floats.of(buffer, 2 * size, 4 * size);
        FloatMatrix x = FloatMatrix.of(state, tokens, WIDTH);
        FloatMatrix y = FloatMatrix.of(change, tokens, WIDTH);
        FloatMatrix hidden = FloatMatrix.of(wide, tokens, 4 * WIDTH);
        FloatMatrix q = hidden.slice(0, 0, tokens, WIDTH);
        FloatMatrix k = hidden.slice(0, WIDTH, tokens, WIDTH);
        FloatMatrix v = hidden.slice(0, 2 * WIDTH, tokens, WIDTH);
        FloatMatrix attended = hidden.slice(0, 3 * WIDTH, tokens, WIDTH);

        int row = 0;
        for (int[] sentence : sentences) {
            for (int i = 0; i < sentence.length; i++) {
                engine.add(words.row(sentence[i]), positions.row(i), x.row(row++));
            }
        }
        normalize(x, embedded);
        AttentionLayout layout = AttentionLayout.heads(HEADS).sequences(lengths);
        for (Layer layer : layers) {
            apply(x, layer.query, Activation.NONE, q);
            apply(x, layer.key, Activation.NONE, k);
            apply(x, layer.value, Activation.NONE, v);
            engine.attention(q, k, v, layout, attended);
            apply(attended, layer.mix, Activation.NONE, y);
            engine.add(state, change, state);
            normalize(x, layer.mixed);
            apply(x, layer.up, Activation.GELU, hidden);
            apply(hidden, layer.down, Activation.NONE, y);
            engine.add(state, change, state);
            normalize(x, layer.done);
        }
        for (int i = 0, first = 0; i < lengths.length; first += lengths[i++]) {
            engine.columnMeans(x.slice(first, 0, lengths[i], WIDTH), out.row(i));
        }
        engine.normalize(out, out);
    }

    private void apply(FloatMatrix in, Dense dense, Activation activation, FloatMatrix out) {
        engine.matmulBias(in, dense.weights, dense.bias, activation, out);
    }

    private void normalize(FloatMatrix x, Norm norm) {
        engine.layerNorm(x, norm.gain, norm.shift, EPSILON, x);
    }

    static OnnxWeights weights() throws IOException {
        try (InputStream in = Objects.requireNonNull(MiniLm.class.getResourceAsStream(MODEL))) {
            return new OnnxWeights(in);
        }
    }
}
