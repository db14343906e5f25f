package dev.himada.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ElementTest {
    @ParameterizedTest
    @EnumSource
    void aTypeReadsWhatItWroteOnEveryStorage(Element type) {
        Memory heap = Memory.onHeap(type, 3);
        for (Object base : List.of(heap.array, heap, Memory.offHeap(type, 3))) {
            type.set(base, 2, -7.3);

            assertThat(type.get(base, 2)).isEqualTo(type.round(-7.3));
            assertThat(type.memoryOf(base).segment.byteSize()).isEqualTo(type.bytes(3));
        }
    }

    @Test
    void aBlockFormatTakesWholeBlocks() {
        assertThat(IntStream.of(0, 1, 32, 33).map(RowFormat.Q4_0::bytes)).containsExactly(0, 18, 18, 36);
    }
}
