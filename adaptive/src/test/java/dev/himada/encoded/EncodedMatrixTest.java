package dev.himada.encoded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.himada.api.Bytes;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatMatrix;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EncodedMatrixTest {
    private static FloatMatrix row(float... values) {
        return FloatMatrix.of(values, 1, values.length);
    }

    @Property(tries = 60, seed = "17")
    void anElementIsWithinItsEncodingsError(
            @ForAll Encoding encoding,
            @ForAll @IntRange(min = 1, max = 200) int cols,
            @ForAll @IntRange(min = -10, max = 10) int exponent) {
        float[] values = Vectors.gaussian(cols, cols);
        double greatest = 0;
        double mean = 0;
        for (int i = 0; i < cols; i++) {
            values[i] = Math.scalb(values[i], exponent);
            greatest = Math.max(greatest, Math.abs(values[i]));
            mean += Math.abs(values[i]) / (double) cols;
        }
        float[] decoded = EncodedMatrix.encode(row(values), encoding).decode(0);
        for (int i = 0; i < cols; i++) {
            double error = switch (encoding) {
                case F16 -> Math.max(0x1p-11 * Math.abs(values[i]), 0x1p-25);
                case BF16 -> 0x1p-8 * Math.abs(values[i]);
                case INT8 -> greatest / 254 * 1.001;
                case INT4 -> greatest / 14 * 1.001;
                case BINARY -> mean * 1e-5;
            };
            double expected = encoding == Encoding.BINARY ? Math.copySign(mean, values[i]) : values[i];
            assertThat((double) decoded[i]).isCloseTo(expected, within(error));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatCannotBeHeldIsNamed(Encoding encoding) {
        for (float bad : new float[] {Float.NaN, Float.NEGATIVE_INFINITY, Float.MAX_VALUE}) {
            assertThatThrownBy(() ->
                            EncodedMatrix.encode(FloatMatrix.of(new float[] {1, 2, 3, 4, 5, bad}, 2, 3), encoding))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContainingAll(encoding.name(), "row 1", "column 2", Float.toString(bad));
        }
        assertThat(EncodedMatrix.encode(row(0, 0), encoding).decode(0)).containsExactly(new float[2], within(0f));
    }

    @Test
    void viewsReadThePublishedLayouts() {
        assertThat(EncodedMatrix.ofF16(new short[] {0x3C00, (short) 0xC000, 1}, 1, 3)
                        .decode(0))
                .containsExactly(1, -2, 0x1p-24f);
        assertThat(EncodedMatrix.ofBf16(new short[] {0x3F80, (short) 0xC020}, 2, 1)
                        .decode(1))
                .containsExactly(-2.5f);
        assertThat(EncodedMatrix.ofUnsignedBytes(Bytes.of(new byte[] {-1, -128}), 1, 2)
                        .decode(0))
                .containsExactly(255, 128);
        assertThat(EncodedMatrix.ofBits(Bytes.of(new byte[] {0, (byte) 0b1100_0000}), 2, 3)
                        .decode(1))
                .containsExactly(1, 1, -1);
        byte[] q8 = Arrays.copyOf(new byte[] {0, 0x38, -128, 127}, 34);
        assertThat(EncodedMatrix.ofGgufQ8(Bytes.of(q8), 1, 32).decode(0)).startsWith(-64, 63.5f, 0);
        float[] q4 = EncodedMatrix.ofGgufQ4(Bytes.of(Arrays.copyOf(new byte[] {0, 0x40, (byte) 0xF9}, 18)), 1, 32)
                .decode(0);
        assertThat(List.of(q4[0], q4[16], q4[1])).containsExactly(2f, 14f, -16f);
    }

    @Test
    void aWrongLengthOrBlockSizeIsRefused() {
        assertThatThrownBy(() -> EncodedMatrix.ofF16(new short[5], 2, 3))
                .hasMessageContaining("data has 10 bytes but 2x3 in F16 takes 12");
        assertThatThrownBy(() -> EncodedMatrix.ofGgufQ4(Bytes.of(new byte[18]), 1, 31))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("32");
        assertThatThrownBy(() -> EncodedMatrix.encode(row(new float[65_537]), Encoding.INT8))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("65536");
    }
}
