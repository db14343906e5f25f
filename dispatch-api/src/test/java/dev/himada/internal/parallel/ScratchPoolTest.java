package dev.himada.internal.parallel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScratchPoolTest {
    @Test
    void threadsThatShareASlotLoseNoItem() {
        Set<Object> unfreed = ConcurrentHashMap.newKeySet();
        ScratchPool<Object> pool = new ScratchPool<>(
                1,
                () -> {
                    Object item = new Object();
                    unfreed.add(item);
                    return item;
                },
                unfreed::remove);
        IntStream.range(0, 2_000_000).parallel().forEach(round -> pool.give(pool.take()));
        assertThat(unfreed).isNotEmpty();
        pool.clear();
        assertThat(unfreed).isEmpty();
    }
}
