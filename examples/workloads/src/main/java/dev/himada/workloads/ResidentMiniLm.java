package dev.himada.workloads;

import dev.himada.AdaptiveEngine;
import dev.himada.AttentionLayout;
import dev.himada.Formula;
import dev.himada.api.Activation;
import dev.himada.api.Device;
import dev.himada.api.Encoding;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Resident;
import dev.himada.api.ResidentFloats;
import dev.himada.api.ResidentHalves;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@link MiniLm} on an engine's device, where only token ids go in and sentence vectors come out. Its buffers last as long as the engine. */
public final class ResidentMiniLm {
    private static final int WIDTH = MiniLm.WIDTH;

    /** The weights are floats or halves. */
    private record Dense(Resident weights, ResidentFloats bias) {}

    private record Norm(ResidentFloats gain, ResidentFloats shift) {}

    private record Layer(Dense projection, Dense mix, Norm mixed, Dense up, Dense down, Norm done) {}

    private final AdaptiveEngine engine;
    private final Device device;
    private final Formula residual;
    private final OnnxWeights model = MiniLm.weights();
    private final @Nullable Encoding halves;
    private final ResidentFloats words;
    private final ResidentFloats positions;
    private final Norm embedded;
    private final List<Layer> layers;

    /** Buffers by their use, which are replaced when the number of tokens changes. */
    private final Map<String, Resident> buffers = new HashMap<>();

    /** Takes F16 or BF16 to multiply in halves, or null for f32. */
    public ResidentMiniLm(AdaptiveEngine engine, @Nullable Encoding halves) throws IOException {
        this.engine = engine;
        this.device = engine.device();
        this.halves = halves;
        residual = engine.formula("x = x + (product + bias)");
        words = device.upload(model.matrix("embeddings.word_embeddings.weight"));
        FloatMatrix places = model.matrix("embeddings.position_embeddings.weight");
        engine.add(
                places, model.matrix("embeddings.token_type_embeddings.weight").row(0), places);
        positions = device.upload(places);
        embedded = norm("embeddings");
        layers = IntStream.range(0, MiniLm.LAYERS)
                .mapToObj(i -> layer("encoder.layer." + i + "."))
                .toList();
    }

    private Layer layer(String name) {
        String self = name + "attention.self.";
        return new Layer(
                dense(self + "query", self + "key", self + "value"),
                dense(name + "attention.output.dense"),
                norm(name + "attention.output"),
                dense(name + "intermediate.dense"),
                dense(name + "output.dense"),
                norm(name + "output"));
    }

    /** Puts the weights of some products side by side, so that they are one. */
    private Dense dense(String... names) {
        FloatMatrix first = model.matrix(names[0] + ".weight");
        int cols = first.cols();
        ResidentFloats weights = device.allocateFloats(first.rows(), names.length * cols);
        ResidentFloats bias = device.allocateFloats(1, weights.cols());
        for (int i = 0; i < names.length; i++) {
            weights.slice(0, i * cols, first.rows(), cols).write(model.vector(names[i] + ".weight"));
            bias.slice(0, i * cols, 1, cols).write(model.vector(names[i] + ".bias"));
        }
        if (halves == null) {
            return new Dense(weights, bias);
        }
        try (weights) {
            ResidentHalves narrow = device.allocateHalves(weights.rows(), weights.cols(), halves);
            device.copy(weights, narrow);
            return new Dense(narrow, bias);
        }
    }

    private Norm norm(String name) {
        return new Norm(
                device.upload(FloatMatrix.of(model.vector(name + ".LayerNorm.weight"), 1, WIDTH)),
                device.upload(FloatMatrix.of(model.vector(name + ".LayerNorm.bias"), 1, WIDTH)));
    }

    /** Writes a unit vector for each sentence of tokens, one after another. */
    public void embed(List<int[]> sentences, Floats out) {
        int[] lengths = sentences.stream().mapToInt(tokens -> tokens.length).toArray();
        int[] starts = new int[lengths.length];
        int tokens = IntStream.of(lengths).sum();
        int[] ids = new int[tokens];
        int[] places = new int[tokens];
        for (int i = 0, row = 0; i < lengths.length; i++) {
            starts[i] = row;
            for (int place = 0; place < lengths[i]; place++, row++) {
                ids[row] = sentences.get(i)[place];
                places[row] = place;
            }
        }
        ResidentFloats x = floats("state", tokens, WIDTH);
        ResidentFloats y = floats("change", tokens, WIDTH);
        ResidentFloats projected = floats("projected", tokens, 3 * WIDTH);
        ResidentFloats attended = floats("attended", tokens, WIDTH);
        Resident hidden = halves == null ? floats("hidden", tokens, 4 * WIDTH) : halves(tokens, 4 * WIDTH);

        device.gather(words, ids, x);
        device.gather(positions, places, y);
        device.add(x, y, x);
        normalize(x, embedded);
        AttentionLayout layout = AttentionLayout.heads(MiniLm.HEADS).sequences(lengths);
        for (Layer layer : layers) {
            apply(x, layer.projection, Activation.NONE, projected);
            engine.attention(
                    projected.slice(0, 0, tokens, WIDTH),
                    projected.slice(0, WIDTH, tokens, WIDTH),
                    projected.slice(0, 2 * WIDTH, tokens, WIDTH),
                    layout,
                    attended);
            addProduct(x, attended, layer.mix, y);
            normalize(x, layer.mixed);
            apply(x, layer.up, Activation.GELU, hidden);
            addProduct(x, hidden, layer.down, y);
            normalize(x, layer.done);
        }

        // With queries and keys of zeros, each token attends to all of its sentence alike, which gives their mean.
        ResidentFloats zeros = floats("zeros", tokens, 1);
        engine.attention(zeros, zeros, x, AttentionLayout.heads(1).sequences(lengths), y);
        ResidentFloats vectors = floats("vectors", lengths.length, WIDTH);
        device.gather(y, starts, vectors);
        device.rmsNorm(vectors, null, 0, vectors);
        device.scale(vectors, (float) Math.sqrt(1.0 / WIDTH), vectors);
        vectors.download(out);
    }

    private void apply(Resident in, Dense dense, Activation activation, Resident out) {
        if (!(dense.weights instanceof ResidentHalves weights)) {
            device.matmulBias(
                    (ResidentFloats) in, (ResidentFloats) dense.weights, dense.bias, activation, (ResidentFloats) out);
            return;
        }
        ResidentHalves narrow = narrowed(in);
        if (out instanceof ResidentHalves result) {
            device.matmulBias(narrow, weights, dense.bias, activation, result);
        } else {
            device.matmulBias(narrow, weights, dense.bias, activation, (ResidentFloats) out);
        }
    }

    /** Adds the bias together with the residual, which saves a pass over the product. */
    private void addProduct(ResidentFloats x, Resident in, Dense dense, ResidentFloats product) {
        if (dense.weights instanceof ResidentHalves weights) {
            device.matmul(narrowed(in), weights, product);
        } else {
            device.matmul((ResidentFloats) in, (ResidentFloats) dense.weights, product);
        }
        residual.bind()
                .set("x", x)
                .set("product", product)
                .set("bias", dense.bias)
                .run();
    }

    private ResidentHalves narrowed(Resident in) {
        ResidentHalves narrow = halves(in.rows(), in.cols());
        if (in instanceof ResidentFloats floats) {
            device.copy(floats, narrow);
        }
        return narrow;
    }

    /** There is one buffer of halves for each width. */
    private ResidentHalves halves(int rows, int cols) {
        return (ResidentHalves) buffer(
                "halves of " + cols, rows, () -> device.allocateHalves(rows, cols, Objects.requireNonNull(halves)));
    }

    private void normalize(ResidentFloats x, Norm norm) {
        device.layerNorm(x, norm.gain, norm.shift, MiniLm.EPSILON, x);
    }

    private ResidentFloats floats(String use, int rows, int cols) {
        return (ResidentFloats) buffer(use, rows, () -> device.allocateFloats(rows, cols));
    }

    private Resident buffer(String use, int rows, Supplier<Resident> allocate) {
        Resident buffer = buffers.get(use);
        if (buffer == null || buffer.rows() != rows) {
            if (buffer != null) {
                buffer.close();
            }
            buffer = allocate.get();
            buffers.put(use, buffer);
        }
        return buffer;
    }
}
