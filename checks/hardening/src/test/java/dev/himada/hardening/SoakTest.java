package dev.himada.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import dev.himada.api.ResidentFloats;
import dev.himada.api.Storage;
import dev.himada.engine.Internals;
import dev.himada.ops.FamiliesF32;
import dev.himada.thermal.Sensor;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class SoakTest {
    private static final int SAMPLES = 20;
    private static final long MIB = 1 << 20;

    /** Keeps one engine for the whole time and opens others beside it, and prints what the process holds now and then. */
    static final class Program {
        public static void main(String[] args) throws Exception {
            AtomicInteger ticks = new AtomicInteger();
            Supplier<AdaptiveEngine> open = () -> {
                EngineBuilder builder =
                        AdaptiveEngine.builder().startupBudget(Duration.ZERO).interval(Duration.ofMillis(20));
                Internals.of(builder).sensor = () -> Sensor.Reading.of(ticks.incrementAndGet() / 50 % 2 == 0 ? 40 : 99);
                return builder.start();
            };
            try (AdaptiveEngine engine = open.get()) {
                round(engine);
                engine.tune();
                for (int sample = 0; sample < SAMPLES; sample++) {
                    long end = System.nanoTime() + (Child.FULL ? 600 : 30) * 1_000_000_000L / SAMPLES;
                    do {
                        try (AdaptiveEngine brief = open.get()) {
                            for (int i = 0; i < 10; i++) {
                                round(engine);
                                round(brief);
                            }
                        }
                    } while (System.nanoTime() < end);
                    engine.tune();
                    report();
                }
            }
        }

        static void round(AdaptiveEngine engine) throws Exception {
            Work.everyFamily(engine);
            Work.call(engine, FamiliesF32.MATMUL, Storage.OFF_HEAP, Work.shape(FamiliesF32.MATMUL, true), 1);
            Thread.ofVirtual().start(() -> engine.sum(new float[1 << 17])).join();
            Work.exact(engine, 160, 1);
            try (var unused = engine.span("soak");
                    ResidentFloats buffer = engine.device().allocateFloats(64, 1024)) {
                engine.device().exp(buffer, buffer);
                Work.require(engine.device().sum(buffer) == 64 * 1024, "resident");
            }
            Work.require(!engine.snapshot().toJson().isEmpty(), "snapshot");
        }

        static void report() throws Exception {
            System.gc();
            // The compiler's arenas stay with malloc unless it is told to give them back.
            ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "systemTrimNativeHeap",
                            null,
                            null);
            long resident = 4096
                    * Long.parseLong(
                            Files.readString(Path.of("/proc/self/statm")).split(" ", -1)[1]);
            Runtime runtime = Runtime.getRuntime();
            System.out.println("sample " + (runtime.totalMemory() - runtime.freeMemory()) + " "
                    + (resident - runtime.totalMemory()) + " "
                    + Thread.getAllStackTraces().size() + " " + new File("/proc/self/fd").list().length);
        }
    }

    /** A leak raises even the least of the late samples. A race that happens to be under way raises only one. */
    private static long growth(List<String[]> samples, int column) {
        ToLongFunction<Integer> least = from -> samples.subList(from, from + SAMPLES / 4).stream()
                .mapToLong(sample -> Long.parseLong(sample[column]))
                .min()
                .orElseThrow();
        return least.applyAsLong(3 * SAMPLES / 4) - least.applyAsLong(SAMPLES / 4);
    }

    @Test
    void heapNativeMemoryThreadsAndFilesStayFlat(@TempDir Path folder) throws Exception {
        String printed =
                new Child(folder, "-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-XX:+UseG1GC").run(Program.class);
        List<String[]> samples = printed.lines()
                .filter(line -> line.startsWith("sample "))
                .map(line -> line.split(" "))
                .toList();
        assertThat(samples).hasSize(SAMPLES);
        List<Long> growth = IntStream.rangeClosed(1, 4)
                .mapToObj(column -> growth(samples, column))
                .toList();
        System.out.println("Growth of heap, native memory, threads and files: " + growth);

        assertThat(growth.get(0)).as("heap in %s", printed).isLessThan(2 * MIB);
        assertThat(growth.get(1)).as("native memory in %s", printed).isLessThan(24 * MIB);
        assertThat(growth.get(2)).as("threads in %s", printed).isLessThanOrEqualTo(1);
        assertThat(growth.get(3)).as("files in %s", printed).isLessThanOrEqualTo(0);
    }
}
