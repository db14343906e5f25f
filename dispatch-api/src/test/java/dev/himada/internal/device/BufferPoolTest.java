package dev.himada.internal.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BufferPoolTest {
    private final List<Long> freed = new ArrayList<>();
    private final BufferPool<Long> pool = new BufferPool<>(bytes -> bytes, freed::add, 40_960, 16_384, null);

    @Test
    void idleBuffersMakeWayAtTheLimit() {
        pool.give(pool.take(8192));
        assertThat(freed).isEmpty();
        pool.take(36_864);
        assertThat(freed).containsExactly(8192L);
        assertThatThrownBy(() -> pool.take(8192)).hasMessageStartingWith("out of device memory");
    }

    @Test
    void drainingFreesEachBufferOnce() {
        var kept = pool.take(1);
        pool.give(pool.take(8000));
        pool.drain();
        pool.give(kept);
        assertThat(freed).containsExactlyInAnyOrder(4096L, 8192L);
    }
}
