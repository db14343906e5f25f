package dev.himada.bench.cold.job;

import static dev.himada.bench.cold.job.MixedJob.matrix;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Activation;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatWeights;
import dev.himada.api.Floats;
import dev.himada.tools.workload.RandomF32;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Each step runs one sentence of 5 to 200 tokens through the encoder layers of a transformer. */
public final class TransformerJob implements ColdJob {
    private static final int MIN_TOKENS = 5;
    private static final int MAX_TOKENS = 200;
    private static final int LENGTHS = MAX_TOKENS - MIN_TOKENS + 1;

    /**
     * The step from one sentence length to the next. It is coprime to the number of lengths and near 0.618 of it, so
     * any run of steps has an even mix of lengths.
     */
    private static final int LENGTH_STRIDE = 121;

    private static final int FIRST_TOKENS = 32;
    private static final float EPSILON = 1e-12f;

    private final int width;
    private final int heads;
    private final int hiddenWidth;
    private final List<Layer> layers = new ArrayList<>();
    private final float[] embeddings;
    private final float[] gain;
    private final float[] shift;
    private final float[] state;
    private final float[] queryKeyValue;
    private final float[] attention;
    private final float[] context;
    private final float[] hidden;
    private final float[] update;
    private int seed;

    TransformerJob(int layerCount, int width, int heads, int hiddenWidth) {
        this.width = width;
        this.heads = heads;
        this.hiddenWidth = hiddenWidth;

        for (int i = 0; i < layerCount; i++) {
            layers.add(new Layer(
                    new Dense(width, 3 * width),
                    new Dense(width, width),
                    new Dense(width, hiddenWidth),
                    new Dense(hiddenWidth, width)));
        }
        embeddings = uniform(MAX_TOKENS * width, 1);
        gain = new float[width];
        Arrays.fill(gain, 1);
        shift = uniform(width, 0.1f);
        state = new float[MAX_TOKENS * width];
        queryKeyValue = new float[MAX_TOKENS * 3 * width];
        attention = new float[MAX_TOKENS * MAX_TOKENS];
        context = new float[MAX_TOKENS * width];
        hidden = new float[MAX_TOKENS * hiddenWidth];
        update = new float[MAX_TOKENS * width];
    }

    private float[] uniform(int length, float bound) {
        float[] values = RandomF32.array(length, seed++);
        for (int i = 0; i < length; i++) {
            values[i] *= bound;
        }
        return values;
    }

    @Override
    public void prepare() {
        for (Layer layer : layers) {
            layer.queryKeyValue().pack();
            layer.output().pack();
            layer.expand().pack();
            layer.contract().pack();
        }
    }

    @Override
    public int period() {
        return LENGTHS;
    }

    @Override
    public double step(AdaptiveEngine engine, long index) {
        int tokens = MIN_TOKENS + (int) ((FIRST_TOKENS - MIN_TOKENS + index * LENGTH_STRIDE) % LENGTHS);
        System.arraycopy(embeddings, 0, state, 0, tokens * width);
        FloatMatrix x = matrix(state, tokens, width);
        FloatMatrix change = matrix(update, tokens, width);
        FloatMatrix expanded = matrix(hidden, tokens, hiddenWidth);
        for (Layer layer : layers) {
            layer.queryKeyValue().apply(engine, x, Activation.NONE, matrix(queryKeyValue, tokens, 3 * width));
            attend(engine, tokens);
            layer.output().apply(engine, matrix(context, tokens, width), Activation.NONE, change);
            addAndNormalize(engine, tokens);
            layer.expand().apply(engine, x, Activation.GELU, expanded);
            layer.contract().apply(engine, expanded, Activation.NONE, change);
            addAndNormalize(engine, tokens);
        }
        double sum = 0;
        for (int i = 0; i < width; i++) {
            sum += Math.abs(state[i]);
        }
        return sum;
    }

    private void attend(AdaptiveEngine engine, int tokens) {
        int headWidth = width / heads;
        float scale = (float) (1 / Math.sqrt(headWidth));
        FloatMatrix weights = matrix(attention, tokens, tokens);
        for (int column = 0; column < width; column += headWidth) {
            FloatMatrix query = head(queryKeyValue, column, tokens, 3 * width);
            FloatMatrix key = head(queryKeyValue, width + column, tokens, 3 * width);
            FloatMatrix value = head(queryKeyValue, 2 * width + column, tokens, 3 * width);
            engine.matmul(scale, query, key.transpose(), 0, weights);
            engine.softmax(weights, weights);
            engine.matmul(weights, value, head(context, column, tokens, width));
        }
    }

    private void addAndNormalize(AdaptiveEngine engine, int tokens) {
        Floats sum = Floats.of(update, 0, tokens * width);
        engine.add(sum, Floats.of(state, 0, tokens * width), sum);
        engine.layerNorm(
                matrix(update, tokens, width),
                Floats.of(gain),
                Floats.of(shift),
                EPSILON,
                matrix(state, tokens, width));
    }

    /** Returns the columns of one head, which start at {@code column}. */
    private FloatMatrix head(float[] values, int column, int tokens, int stride) {
        int headWidth = width / heads;
        return FloatMatrix.of(Floats.of(values, column, (tokens - 1) * stride + headWidth), tokens, headWidth, stride);
    }

    private record Layer(Dense queryKeyValue, Dense output, Dense expand, Dense contract) {}

    /** A fully connected layer. */
    @SuppressWarnings("NullAway.Init") // pack() makes the packed weights.
    private final class Dense {
        private final float[] weights;
        private final float[] bias;
        private FloatWeights packed;

        Dense(int from, int to) {
            weights = uniform(from * to, (float) (1 / Math.sqrt(from)));
            bias = uniform(to, 0.1f);
        }

        void pack() {
            packed = FloatWeights.pack(FloatMatrix.of(weights, weights.length / bias.length, bias.length));
        }

        void apply(AdaptiveEngine engine, FloatMatrix in, Activation activation, FloatMatrix out) {
            engine.matmulBias(in, packed, Floats.of(bias), activation, out);
        }
    }
}
