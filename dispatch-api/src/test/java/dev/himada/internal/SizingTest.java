package dev.himada.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SizingTest {
    private static final Map<String, Sizing> SIZINGS = Map.of(
            "VECTOR",
            Sizing.VECTOR,
            "ROWS",
            Sizing.ROWS,
            "MATRIX",
            Sizing.MATRIX,
            "PRODUCT",
            Sizing.PRODUCT,
            "SEARCH",
            Sizing.SEARCH);

    static List<Sizing> sizings() {
        return List.of(Sizing.VECTOR, Sizing.ROWS, Sizing.MATRIX, Sizing.PRODUCT, Sizing.SEARCH);
    }

    @Provide
    Arbitrary<Sizing> anySizing() {
        return Arbitraries.of(sizings());
    }

    @Property(seed = "1")
    void aShapeFitsItsBucket(
            @ForAll("anySizing") Sizing sizing,
            @ForAll @LongRange(max = Integer.MAX_VALUE) long m,
            @ForAll @LongRange(max = Integer.MAX_VALUE) long k,
            @ForAll @LongRange(max = Integer.MAX_VALUE) long n) {
        Shape shape = switch (sizing.dimensions()) {
            case 1 -> sizing.shape(n);
            case 2 -> sizing.shape(m, n);
            default -> sizing.shape(m, k, n);
        };
        int bucket = sizing.bucket(shape);
        assertThat(bucket).isBetween(0, sizing.buckets() - 1);
        assertThat((long) shape.work()).isLessThanOrEqualTo(sizing.limit(bucket));
    }

    @ParameterizedTest
    @MethodSource("sizings")
    void labelsAreDistinct(Sizing sizing) {
        assertThat(IntStream.range(0, sizing.buckets()).mapToObj(sizing::label)).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({
        "VECTOR, 1024, 2^10",
        "VECTOR, 1025, 2^11",
        "ROWS, 597x10, rows-16:2^13",
        "PRODUCT, 16x16x16, tiny:2^12",
        "PRODUCT, 192x192x192, square:2^24",
        "PRODUCT, 597x64x50, tall:2^22",
        "PRODUCT, 64x512x512, wide:2^24",
        "PRODUCT, 1x4096x4096, one-row:2^24",
        "PRODUCT, 4x2048x2048, few-rows:2^24",
        "PRODUCT, 4096x4096x1, few-columns:2^24",
        "PRODUCT, 1024x16x1024, short-k:2^24",
        "PRODUCT, 16x1024x16, long-k:2^18",
        "SEARCH, 1x4096x4096, one-row:2^24",
        "SEARCH, 4096x64x64x1, tall-top-1:2^24",
        "SEARCH, 1x4096x4096x129, one-row-top-1024:2^24",
        "SEARCH, 64x512x4096x1025, wide-top-many:2^28"
    })
    void labelsNameTheClassAndTheMostWork(String name, String size, String label) {
        Sizing sizing = SIZINGS.get(name);
        Shape shape = sizing.shape(
                Stream.of(size.split("x")).mapToLong(Long::parseLong).toArray());
        assertThat(sizing.label(sizing.bucket(shape))).isEqualTo(label);
        assertThat(sizing.describe(shape)).isEqualTo(size);
    }

    @Test
    void theExtremesOfABucketGrowEachSideToItsLimit() {
        assertThat(Sizing.VECTOR.extremes(Shape.vector(150_000))).containsExactly(Shape.vector(1 << 18));
        assertThat(Sizing.VECTOR.extremes(Shape.vector(1024))).containsExactly(Shape.vector(1024));
        assertThat(Sizing.ROWS.extremes(Shape.rows(600, 10))).containsExactly(Shape.rows(819, 10), Shape.rows(600, 13));
        assertThat(Sizing.PRODUCT.extremes(new Shape(1, 64, 128)))
                .containsExactly(new Shape(1, 128, 128), new Shape(1, 64, 256));
    }

    @Test
    void theMostSkewedShapesOfABucketTradeOneSideForAnother() {
        assertThat(Sizing.ROWS.mostSkewed(Shape.rows(64, 4096)))
                .satisfiesExactly(
                        tall -> assertThat(tall.m()).isEqualTo(127),
                        wide -> assertThat(wide).isEqualTo(Shape.rows(2, 131_072)));
        assertThat(Sizing.PRODUCT.mostSkewed(new Shape(1, 64, 128)))
                .containsExactly(new Shape(1, 16_384, 1), new Shape(1, 1, 16_384));
    }

    @Test
    void badShapesAreRefused() {
        assertThatThrownBy(() -> Sizing.PRODUCT.shape(2, 3)).hasMessageContaining("takes 1 or 3");
        assertThatThrownBy(() -> Sizing.VECTOR.shape(-1)).hasMessageContaining("size is -1");
    }
}
