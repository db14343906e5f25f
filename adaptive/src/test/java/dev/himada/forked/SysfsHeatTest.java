package dev.himada.forked;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import dev.himada.Engines;
import dev.himada.Jvm;
import dev.himada.api.Storage;
import dev.himada.store.LogEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Heat through the real OSHI, which reads its root once in each JVM. */
class SysfsHeatTest {
    public static final class Program {
        public static void main(String[] args) throws IOException {
            Path input = Path.of(args[0]);
            float[] a = new float[4096];
            Arrays.fill(a, 2);
            List<String> reasons = new CopyOnWriteArrayList<>();
            try (AdaptiveEngine engine = AdaptiveEngine.builder()
                    .startupBudget(Duration.ZERO)
                    .interval(Duration.ofMillis(20))
                    .maxSlowdown(50)
                    .thermalLimit(80)
                    .listener(event -> reasons.add(event.reason()))
                    .start()) {
                engine.tune("dot.f32", Storage.HEAP, a.length);
                for (String[] step : new String[][] {{"79000", "thermal("}, {"45000", "cooled("}}) {
                    Files.writeString(input, step[0]);
                    while (reasons.stream().noneMatch(reason -> reason.startsWith(step[1]))) {
                        if (engine.compute(a, a) != 4 * a.length) {
                            throw new AssertionError("wrong result");
                        }
                    }
                }
            }
        }
    }

    @Test
    void aHeatWaveIsLoggedAndUndone(@TempDir Path sys, @TempDir Path home) throws Exception {
        Path chip = Files.createDirectories(sys.resolve("class/hwmon/hwmon0"));
        Files.writeString(chip.resolve("name"), "coretemp\n");
        Path input = Files.writeString(chip.resolve("temp1_input"), "45000\n");
        List<String> flags = List.of(
                "-Doshi.util.sys.path=" + sys,
                "--enable-native-access=ALL-UNNAMED",
                "--add-modules=jdk.incubator.vector");

        Jvm.Result result = Jvm.run(home, Program.class, flags, input.toString());

        assertThat(result.out() + result.err())
                .isEqualToIgnoringNewLines("WARNING: Using incubator modules: jdk.incubator.vector");
        List<LogEvent> log = Engines.decisions(home);
        assertThat(log).extracting(LogEvent::kind).containsSubsequence("startup", "thermal", "cooled");
        assertThat(log.subList(1, log.size()))
                .allMatch(event -> !event.text("kernel_before").equals(event.text("kernel_after")));
        assertThat(log).anyMatch(event -> event.text("reason").equals("thermal(pressure 97, 79.0 C of 80.0 C)"));
    }
}
