package dev.himada.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.internal.Views;
import dev.himada.internal.jdk21.Jdk21;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ViewsTest {
    private static float[] counting(int length) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = i;
        }
        return values;
    }

    @Property(seed = "1", tries = 100)
    void slicesAgreeOnEveryKindOfMemory(
            @ForAll @IntRange(max = 20) int offset, @ForAll @IntRange(min = 1, max = 20) int length) {
        float[] array = counting(43);
        MemorySegment whole = MemorySegment.ofArray(array);
        for (MemorySegment segment : List.of(
                whole,
                Arena.ofAuto().allocate(200).asSlice(1).copyFrom(whole),
                MemorySegment.ofArray(new byte[200]).asSlice(3).copyFrom(whole))) {
            Floats slice = Floats.of(segment.asSlice(12, 160)).slice(offset, length);
            assertThat(slice.length()).isEqualTo(length);
            assertThat(slice.get(length - 1)).isEqualTo(3 + offset + length - 1);
            slice.set(0, -1);
            assertThat(segment.get(ValueLayout.JAVA_FLOAT_UNALIGNED, 4L * (3 + offset)))
                    .isEqualTo(-1);
            assertThatThrownBy(() -> slice.get(length)).isInstanceOf(IndexOutOfBoundsException.class);
        }
    }

    @Property(seed = "2", tries = 100)
    void rowsAndTransposesFindTheSameElements(
            @ForAll @IntRange(min = 1, max = 6) int rows,
            @ForAll @IntRange(min = 1, max = 6) int cols,
            @ForAll @IntRange(max = 3) int gap) {
        int stride = cols + gap;
        int length = rows * stride - gap;
        FloatMatrix matrix = FloatMatrix.of(Floats.of(counting(length + 2), 2, length), rows, cols, stride);
        FloatRow row = matrix.row(0);
        for (int i = 0; i < rows; i++) {
            for (int j = 0; j < cols; j++) {
                assertThat(List.of(
                                matrix.get(i, j),
                                matrix.transpose().get(j, i),
                                matrix.transpose().transpose().get(i, j),
                                row.moveTo(i).get(j)))
                        .containsOnly(2f + i * stride + j);
            }
        }
        assertThatThrownBy(() -> row.moveTo(rows)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> FloatMatrix.of(Floats.of(new float[length - 1]), rows, cols, stride))
                .isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void badViewsAreRefusedWithTheCause() {
        assertThatThrownBy(() -> Floats.of(new float[3], 2, 2)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> Doubles.of(MemorySegment.ofArray(new byte[12])))
                .hasMessageContaining("12 bytes");
        assertThatThrownBy(() -> FloatMatrix.of(new float[5], 2, 3)).hasMessage("data has 5 elements but 2x3 needs 6");
        assertThatThrownBy(() -> FloatMatrix.of(new float[6], -2, -3)).hasMessageContaining("negative");
        assertThatThrownBy(() -> FloatMatrix.of(Floats.of(new float[6]), 2, 3, 2))
                .hasMessageContaining("stride is 2");
        assertThatThrownBy(() -> FloatMatrix.of(Floats.of(new float[6]), 3, 1, Long.MAX_VALUE))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> FloatMatrix.of(new float[6], 2, 3).transpose().row(0))
                .hasMessageContaining("transpose");
    }

    @Test
    void aReadOnlySegmentIsNotWritten() {
        Floats view = Floats.of(MemorySegment.ofArray(new float[] {4}).asReadOnly());
        assertThatThrownBy(() -> view.set(0, 1))
                .isInstanceOf(Jdk21.RUNNING ? UnsupportedOperationException.class : IllegalArgumentException.class);
        assertThat(view.get(0)).isEqualTo(4);
    }

    @Test
    void theOperandsDecideTheStorage() {
        try (Arena confined = Arena.ofConfined();
                Arena shared = Arena.ofShared()) {
            Floats heap = Floats.of(new float[2]);
            Floats offHeap = Floats.of(confined.allocate(8));
            assertThat(Views.storage(heap, Floats.of(MemorySegment.ofArray(new float[2]))))
                    .isEqualTo(Storage.HEAP);
            assertThat(Views.storage(offHeap, offHeap)).isEqualTo(Storage.OFF_HEAP);
            assertThat(Views.storage(heap, offHeap)).isEqualTo(Storage.MIXED);
            assertThat(Views.storage(heap, Floats.of(shared.allocate(8)))).isEqualTo(Storage.SHARED);
        }
    }
}
