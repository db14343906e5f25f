package dev.himada.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.internal.memory.Element;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ArgumentsTest {
    /** A block of a matrix, with the positions of its elements. */
    private record Block(FloatMatrix view, BitSet cells) {
        static Block within(Floats data, SplittableRandom random) {
            int offset = random.nextInt(10);
            int rows = random.nextInt(4);
            int cols = random.nextInt(4);
            int stride = cols + random.nextInt(5);
            BitSet cells = new BitSet();
            for (int row = 0; row < rows; row++) {
                cells.set(offset + row * stride, offset + row * stride + cols);
            }
            FloatMatrix view = FloatMatrix.of(data.slice(offset, 30), rows, cols, stride);
            return new Block(random.nextBoolean() ? view : view.transpose(), cells);
        }
    }

    @Property(seed = "1")
    void blocksOverlapExactlyWhenTheyShareAnElement(@ForAll long seed, @ForAll boolean onHeap) {
        SplittableRandom random = new SplittableRandom(seed);
        Floats data =
                onHeap ? Floats.of(new float[40]) : Floats.of(Arena.ofAuto().allocate(160));
        Block a = Block.within(data, random);
        Block b = Block.within(data, random);
        assertThat(Overlap.between(a.view(), Float.BYTES, b.view(), Float.BYTES) != Overlap.NONE)
                .isEqualTo(a.cells().intersects(b.cells()));
    }

    @Test
    void inPlaceIsAllowedButAPartialOverlapIsNot() {
        float[] array = new float[8];
        Floats whole = Floats.of(array);
        assertThat(Overlap.between(whole, Float.BYTES, Floats.of(MemorySegment.ofArray(array)), Float.BYTES))
                .isEqualTo(Overlap.SAME);
        assertThat(Overlap.between(whole, Float.BYTES, Floats.of(new float[8]), Float.BYTES))
                .isEqualTo(Overlap.NONE);
        assertThatThrownBy(() ->
                        Arguments.inPlaceOrDisjoint("out", whole.slice(1, 4), "in", whole.slice(0, 4), Element.F32))
                .hasMessageStartingWith("out partly overlaps in");
        assertThatThrownBy(() -> Arguments.disjoint("c", whole, "a", whole, Element.F32))
                .hasMessageStartingWith("c overlaps a");
    }

    @Test
    void boundsAreRefusedExactlyWhenMathClampRefusesThem() {
        double[] values = {Double.NaN, Double.NEGATIVE_INFINITY, -1, -0.0, 0.0, 1, Double.POSITIVE_INFINITY};
        for (double lo : values) {
            for (double hi : values) {
                assertThat(catchThrowable(() -> Arguments.bounds(lo, hi)) == null)
                        .as("%s to %s", lo, hi)
                        .isEqualTo(catchThrowable(() -> Math.clamp(0.5, lo, hi)) == null);
            }
        }
    }

    @Test
    void messagesNameTheArgumentAndTheSizes() {
        assertThatThrownBy(() -> Arguments.sameLength("a", 3, "b", 4)).hasMessage("a has 3 elements but b has 4");
        assertThatThrownBy(() -> Arguments.agree("a", 3, "columns", "b", 4, "rows"))
                .hasMessage("a has 3 columns but b has 4 rows");
        assertThatThrownBy(() -> Arguments.shape("c", 0, 65_536, 65_536)).hasMessageContaining("needs 4294967296");
        assertThatThrownBy(() -> Arguments.notEmpty("a", 0)).hasMessageStartingWith("a is empty");
        assertThatThrownBy(() -> Arguments.writable(
                        "out", Floats.of(Arena.ofAuto().allocate(4).asReadOnly())))
                .hasMessage("out is read-only");
    }
}
