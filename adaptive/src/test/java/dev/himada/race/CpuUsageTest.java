package dev.himada.race;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpuUsageTest {
    @ParameterizedTest
    @CsvSource({
        // milliseconds: passed, idle in the machine, used by the JVM, used by its workers
        "2, 2, 1000, 0, 2000, 1000, false",
        "2, 2, 1000, 1000, 1000, 0, false",
        "2, 2, 1000, 0, 2000, 500, true",
        "2, 2, 1000, 0, 1000, 0, true",
        "2, 2, 1000, 60000, 2000, 0, true",
        "2, 2, 20, 0, 40, 0, false",
        "16, 16, 1000, 14000, 2000, 0, false",
        "16, 16, 1000, 0, 16000, 7000, true",
        "16, 1, 1000, 2000, 14000, 0, false",
        "16, 1, 1000, 0, 16000, 0, true",
        "1, 1, 1000, 0, 1000, 0, false"
    })
    void loadIsWhatKeepsTheWorkersFromTheCores(
            int processors, int threads, long wall, long idle, long process, long workers, boolean loaded) {
        CpuUsage later = new CpuUsage(wall * 1_000_000, idle * 1_000_000, process * 1_000_000, workers * 1_000_000);

        assertThat(later.loadedSince(new CpuUsage(0, 0, 0, 0), processors, threads))
                .isEqualTo(loaded);
    }
}
