package dev.himada.tools.workload;

import dev.himada.api.Bytes;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatMatrix;
import dev.himada.internal.memory.RowFormat;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The operands of a family on narrow numbers. Queries, activations and weights are ±1, which every encoding holds or nearly holds, so a
 * plain loop on floats does the same work.
 */
public record NarrowWorkload(Workload work, RowFormat format) {

    public static Optional<NarrowWorkload> of(Workload work) {
        return Stream.of(RowFormat.values())
                .filter(format -> work.operation().matches("(score|matmul)-" + format.label())
                        || (format == RowFormat.BINARY && work.operation().equals("hamming")))
                .map(format -> new NarrowWorkload(work, format))
                .findFirst();
    }

    public boolean product() {
        return work.operation().startsWith("matmul");
    }

    public boolean hamming() {
        return work.operation().equals("hamming");
    }

    /** Returns the depth, which is raised to whole blocks if the format has them. */
    public int cols() {
        return Math.ceilDiv(work.k(), format.granule()) * format.granule();
    }

    /** Returns the queries or the activations. */
    public float[] left() {
        return signs(work.m(), 1);
    }

    private float[] signs(int rows, int seed) {
        float[] values = RandomF32.array((long) rows * cols(), seed);
        for (int i = 0; i < values.length; i++) {
            values[i] = Math.copySign(1, values[i]);
        }
        return values;
    }

    /** Returns the rows of the corpus, or the columns of the weights, off the heap. */
    public EncodedMatrix right() {
        if (!format.viewOnly()) {
            return EncodedMatrix.encode(
                    FloatMatrix.of(signs(work.n(), 2), work.n(), cols()), Encoding.valueOf(format.name()));
        }
        byte[] bytes = RandomBytes.array((long) work.n() * format.bytes(cols()), 2);
        for (int at = 0; format.blocked() && at < bytes.length; at += format.bytes(RowFormat.BLOCK)) {
            RowFormat.setHalf(bytes, at, Float.floatToFloat16(0.25f));
        }
        return view(
                format,
                Bytes.of(Arena.ofAuto().allocate(bytes.length, 64).copyFrom(MemorySegment.ofArray(bytes))),
                work.n(),
                cols());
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

    DoubleSupplier plainLoop() {
        float[][] left = decoded(EncodedMatrix.encode(FloatMatrix.of(left(), work.m(), cols()), Encoding.F16));
        float[][] right = decoded(right());
        float[] out = new float[right.length];
        return () -> {
            for (float[] row : left) {
                for (int j = 0; j < right.length; j++) {
                    float dot = PlainFoldsF32.dot(row, 0, right[j], 0, row.length);
                    out[j] = hamming() ? (row.length - dot) / 2 : dot;
                }
            }
            return out[out.length - 1];
        };
    }

    private static float[][] decoded(EncodedMatrix matrix) {
        return IntStream.range(0, matrix.rows()).mapToObj(matrix::decode).toArray(float[][]::new);
    }
}
