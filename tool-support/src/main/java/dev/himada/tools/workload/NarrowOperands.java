package dev.himada.tools.workload;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Bytes;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.FloatWeights;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.internal.memory.RowFormat;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The operands of a family on narrow numbers. Queries, activations and the rows of a corpus are ±1, which every encoding holds or nearly
 * holds, so a plain loop on floats does the same work. A corpus is scored by the dot product.
 */
public final class NarrowOperands implements Operands {
    private final Workload work;
    private final Storage storage;
    private final RowFormat format;
    private final boolean hamming;

    /** How many scores a search through a prefilter keeps for each query, or 0 in another family. */
    private final int top;

    /** The depth, which is raised to whole blocks if the format has them. */
    private final int cols;

    /** The queries or the activations. */
    private float[] left;

    private final float[] out;
    private final Floats result;

    NarrowOperands(Workload work, Storage storage, RowFormat format) {
        this.work = work;
        this.storage = storage;
        this.format = format;
        hamming = work.operation().equals("hamming");
        cols = Math.ceilDiv(work.k(), format.granule()) * format.granule();
        left = signs((long) work.m() * cols, 1);
        top = work.operation().startsWith("prefilter") ? Math.min(10, work.n()) : 0;
        out = new float[Math.multiplyExact(work.m(), top > 0 ? top : work.n())];
        result = top > 0 ? Floats.of(out) : OperandsF32.far(out, storage);
    }

    /** Returns the format of a workload's rows or weights, if they are narrow. */
    public static Optional<RowFormat> format(Workload work) {
        return Stream.of(RowFormat.values())
                .filter(format -> work.operation().matches("(score|matmul|prefilter)-" + format.label())
                        || (format == RowFormat.BINARY && work.operation().equals("hamming")))
                .findFirst();
    }

    private static float[] signs(long length, int seed) {
        float[] values = RandomF32.array(length, seed);
        for (int i = 0; i < values.length; i++) {
            values[i] = Math.copySign(1, values[i]);
        }
        return values;
    }

    /** Returns the rows of the corpus, or the columns of the weights, off the heap. */
    private EncodedMatrix right() {
        int rows = work.n();
        if (!format.viewOnly()) {
            // Weights are random, because a product of signs draws less power than a real one.
            float[] values = work.scores() ? signs((long) rows * cols, 2) : RandomF32.array((long) rows * cols, 2);
            return EncodedMatrix.encode(FloatMatrix.of(values, rows, cols), Encoding.valueOf(format.name()));
        }
        byte[] bytes = RandomBytes.array((long) rows * format.bytes(cols), 2);
        for (int at = 0; format.blocked() && at < bytes.length; at += format.bytes(RowFormat.BLOCK)) {
            RowFormat.setHalf(bytes, at, Float.floatToFloat16(0.25f));
        }
        return view(format, ByteOperands.view(bytes, false), rows, cols);
    }

    /** Returns a view of bytes in one of the formats that no {@link Encoding} makes. */
    public static EncodedMatrix view(RowFormat format, Bytes data, int rows, int cols) {
        return switch (format) {
            case U8 -> EncodedMatrix.ofUnsignedBytes(data, rows, cols);
            case U4 -> EncodedMatrix.ofUnsignedNibbles(data, rows, cols);
            case Q8_0 -> EncodedMatrix.ofGgufQ8(data, rows, cols);
            default -> EncodedMatrix.ofGgufQ4(data, rows, cols);
        };
    }

    @Override
    public void fill(Values values, AdaptiveEngine engine) {
        left = RandomF32.array(left.length, 1);
        OperandsF32.fill(left, cols, values, engine);
    }

    @Override
    public DoubleSupplier call(AdaptiveEngine engine) {
        FloatMatrix a = FloatMatrix.of(OperandsF32.near(left, storage), work.m(), cols);
        if (top > 0) {
            Floats rows = OperandsF32.far(signs((long) work.n() * cols, 2), storage);
            FloatCorpus corpus =
                    FloatCorpus.of(FloatMatrix.of(rows, work.n(), cols)).withPrefilter(Encoding.valueOf(format.name()));
            int[] ids = new int[out.length];
            return VoidCall.of(() -> engine.topK(Metric.DOT, a, corpus, top, ids, out));
        }
        FloatMatrix c = FloatMatrix.of(result, work.m(), work.n());
        if (!work.scores()) {
            FloatWeights weights = FloatWeights.packTransposed(right());
            return VoidCall.of(() -> engine.matmul(a, weights, c));
        }
        FloatCorpus corpus = FloatCorpus.of(right());
        if (!hamming) {
            return VoidCall.of(() -> engine.score(Metric.DOT, a, corpus, c));
        }
        EncodedMatrix bits = EncodedMatrix.encode(a, Encoding.BINARY);
        Bytes[] queries = new Bytes[work.m()];
        Arrays.setAll(queries, q -> ByteOperands.view(bits.bytes(q), storage != Storage.OFF_HEAP));
        Floats[] distances = IntStream.range(0, work.m()).mapToObj(c::row).toArray(Floats[]::new);
        return VoidCall.of(() -> {
            for (int q = 0; q < queries.length; q++) {
                engine.hamming(queries[q], corpus, distances[q]);
            }
        });
    }

    @Override
    public DoubleSupplier plainLoop() {
        float[][] rows = IntStream.range(0, work.n()).mapToObj(right()::decode).toArray(float[][]::new);
        float[] scores = new float[rows.length];
        return VoidCall.of(() -> {
            for (int q = 0; q < work.m(); q++) {
                for (int j = 0; j < rows.length; j++) {
                    float dot = PlainFoldsF32.dot(left, q * cols, rows[j], 0, cols);
                    scores[j] = hamming ? (cols - dot) / 2 : dot;
                }
                if (top == 0) {
                    System.arraycopy(scores, 0, out, q * rows.length, rows.length);
                    continue;
                }
                Arrays.sort(scores);
                for (int rank = 0; rank < top; rank++) {
                    out[q * top + rank] = scores[rows.length - 1 - rank];
                }
            }
        });
    }

    @Override
    public double[] output() {
        return IntStream.range(0, out.length).mapToDouble(result::get).toArray();
    }
}
