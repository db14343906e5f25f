package dev.himada.cli.demo;

import dev.himada.AdaptationEvent;
import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import dev.himada.ThermalPolicy;
import dev.himada.api.Storage;
import dev.himada.cli.log.EventPrinter;
import dev.himada.engine.Internals;
import dev.himada.store.AdaptLog;
import dev.himada.thermal.Sensor;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Shows a real engine adapting to simulated overheating, cooling and a slowed variant. */
final class AdaptDemo {
    private static final int LENGTH = 16_384;
    private static final long PATIENCE_NANOS = 5_000_000_000L;

    private final PrintWriter out;
    private final SlowdownInjector slowdown = new SlowdownInjector();
    private final Queue<AdaptationEvent> events = new ConcurrentLinkedQueue<>();
    private final float[] ones = new float[LENGTH];
    private volatile double celsius = 45;

    AdaptDemo(PrintWriter out) {
        this.out = out;
        Arrays.fill(ones, 1);
    }

    void run() throws IOException {
        Path home = Files.createTempDirectory("himada-demo");
        try {
            say("The sensor is simulated and the home is temporary. The engine and its kernels are real.");
            play(home);
            say("");
            EventPrinter.table(AdaptLog.read(new AdaptLog(home).file()), out);
        } finally {
            try (Stream<Path> files = Files.walk(home)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    private void play(Path home) {
        EngineBuilder builder = AdaptiveEngine.builder()
                .home(home)
                .persist(true)
                .frozen(false)
                .thermalPolicy(ThermalPolicy.BALANCED)
                .startupBudget(Duration.ZERO)
                .budget(1)
                .threads(1)
                .interval(Duration.ofMillis(50))
                .listener(events::add);
        Internals.of(builder).sensor = () -> Sensor.Reading.of(celsius);
        Internals.of(builder).decorator = slowdown::wrap;
        try (AdaptiveEngine engine = builder.start()) {
            say("\nA program takes dot products of " + LENGTH + " floats, at a simulated 45 C.");
            engine.tune("dot.f32", Storage.HEAP, LENGTH);
            watch(engine, "startup");
            say("\nHeat wave: the simulated sensor reads 99 C.");
            celsius = 99;
            watch(engine, "thermal");
            say("\nRecovery: it reads 45 C again.");
            celsius = 45;
            watch(engine, "cooled");
            String champion = engine.selectedName("dot.f32", LENGTH);
            say("\nSlowdown: " + champion + " is made " + SlowdownInjector.FACTOR + " times slower.");
            slowdown.apply(champion);
            watch(engine, "online");
        }
    }

    /** Computes, and checks every result, until the engine reports a change of this kind. */
    private void watch(AdaptiveEngine engine, String kind) {
        for (long end = System.nanoTime() + PATIENCE_NANOS; System.nanoTime() < end; ) {
            if (engine.dot(ones, ones) != LENGTH) {
                throw CommandException.failed("the engine gave a wrong dot product");
            }
            AdaptationEvent event = events.poll();
            if (event != null) {
                say("  " + event.kernelBefore() + " -> " + event.kernelAfter() + "  " + Text.safe(event.reason()));
                if (event.reason().startsWith(kind)) {
                    return;
                }
            }
        }
        say("  No change: no other variant on this machine would do better.");
    }

    private void say(String line) {
        out.println(line);
        out.flush();
    }
}
