package dev.himada.internal.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.api.Storage;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScratchTest {
    private static Memory memory(Scratch scratch, Role role, long length) {
        return (Memory) scratch.input("a", role, Element.F32, 1, length).base();
    }

    @Test
    void timingOperandsAreDenseAlignedAndAlternate() {
        try (Scratch scratch = Scratch.forTiming(Storage.MIXED)) {
            assertThat((float[]) memory(scratch, Role.FIRST, 100).array).hasSize(100);
            MemorySegment second = memory(scratch, Role.SECOND, 100).segment;
            assertThat(second.isNative()).isTrue();
            assertThat(second.byteSize()).isEqualTo(400);
            assertThat(second.address() % 64).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({"OFF_HEAP, 100000", "SHARED, 10", "MAPPED, 10"})
    void anyThreadMayUseNativeOperandsUntilTheyAreFreed(Storage storage, int length) {
        MemorySegment segment;
        try (Scratch scratch = Scratch.forTiming(storage)) {
            segment = memory(scratch, Role.ONLY, length).segment;
            assertThat(segment.isAccessibleBy(new Thread(() -> {}))).isTrue();
        }
        assertThat(segment.scope().isAlive()).isFalse();
    }

    @Test
    void anAllocatorGetsOperandsWithNoPadding() {
        try (Arena arena = Arena.ofConfined();
                Scratch scratch = Scratch.forChecks(Storage.OFF_HEAP, arena)) {
            MemorySegment segment = memory(scratch, Role.FIRST, 7).segment;
            assertThat(segment.byteSize()).isEqualTo(28);
            assertThat(segment.scope()).isEqualTo(arena.scope());
        }
    }
}
