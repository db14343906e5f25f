package dev.himada.cli.demo;

import dev.himada.AdaptationEvent;
import dev.himada.AdaptiveEngine;
import dev.himada.BackendStatus;
import dev.himada.EngineBuilder;
import dev.himada.ThermalPolicy;
import dev.himada.api.Storage;
import dev.himada.engine.Internals;
import dev.himada.internal.Median;
import dev.himada.thermal.Sensor;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Table;
import dev.himada.tools.terminal.Text;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Shows a real engine tune itself, find a faster variant, and meet simulated heat. */
final class Story {
    static final String DOT = "dot.f32";

    private static final int LENGTH = 16_384;
    private static final int READINGS = 200_000;
    private static final int TIMED_CALLS = 9;
    private static final long PATIENCE_NANOS = 4_000_000_000L;

    /** An act ends after this long without a change. */
    private static final long CALM_NANOS = 800_000_000L;

    private final PrintWriter out;
    private final SlowdownInjector slowdown = new SlowdownInjector();
    private final Queue<AdaptationEvent> events = new ConcurrentLinkedQueue<>();
    private final float[] ones = new float[LENGTH];

    private volatile double celsius = 45;

    Story(PrintWriter out) {
        this.out = out;
        Arrays.fill(ones, 1);
    }

    void play(Path home, boolean slowed) {
        // One thread, like the plain loops. The engine ticks twenty times as fast as usual, and has no limit on its
        // budget.
        EngineBuilder builder = AdaptiveEngine.builder()
                .home(home)
                .persist(true)
                .frozen(false)
                .thermalPolicy(ThermalPolicy.BALANCED)
                .startupBudget(Duration.ZERO)
                .budget(1)
                .threads(1)
                .interval(Duration.ofMillis(50))
                .family(Medians.FAMILY)
                .listener(events::add);
        Internals.of(builder).sensor = () -> Sensor.Reading.of(celsius);
        Internals.of(builder).decorator = slowdown::wrap;
        Internals.of(builder).reporting = false;
        try (AdaptiveEngine engine = builder.start()) {
            printBackends(engine.backends());
            say("\n1. The start-up benchmark races the variants of the core families, here on one thread.\n");
            StartupTable.print(engine, LENGTH, out);
            events.clear();
            findAFasterVariant(engine);
            Runnable dot = () -> {
                if (engine.dot(ones, ones) != LENGTH) {
                    throw CommandException.failed("the engine gave a wrong dot product");
                }
            };
            dot.run();
            say("\n3. A SIMULATED heat wave: the sensor is made to read 99 C while a program takes dot products.");
            celsius = 99;
            watch(dot, DOT, "thermal");
            say("   It reads 45 C again.");
            celsius = 45;
            watch(dot, DOT, "cooled");
            if (slowed) {
                String champion = engine.selectedName(DOT, LENGTH);
                say("\n4. A SIMULATED slowdown: " + champion + " is made " + SlowdownInjector.FACTOR
                        + " times slower.");
                slowdown.apply(champion);
                watch(dot, DOT, "online");
            }
        }
    }

    private void printBackends(List<BackendStatus> backends) {
        Table table = new Table().text("back end", "state", "detail");
        for (BackendStatus backend : backends) {
            table.row(List.of(backend.name(), backend.available() ? "ready" : "missing", backend.detail()));
            if (!backend.remedy().isEmpty()) {
                table.row(List.of("", "remedy", backend.remedy()));
            }
        }
        table.print(out);
    }

    private void findAFasterVariant(AdaptiveEngine engine) {
        int[] readings = Medians.readings(READINGS, new SplittableRandom(1));
        Runnable median = () -> engine.call(Medians.FAMILY, READINGS, kernel -> kernel.applyAsInt(readings));
        say("\n2. A program takes medians of " + READINGS
                + " readings, with two variants of its own. The engine checks the");
        say("   second against the first, and races them on the program's own calls.");
        if (!changes(median, "median", "")) {
            say(
                    "   The engine puts races off while other work loads the machine, so the program asks for one with tune().");
            engine.tune("median", Storage.HEAP, READINGS);
            watch(median, "median", "");
        }
        // Both are timed now, so that the JIT's work is not taken for the engine's.
        double first = nanos(() -> Medians.bySorting(readings));
        double chosen = nanos(median);
        say("   A call takes " + Text.time(first) + " by sorting, and " + Text.time(chosen) + " as the engine runs it: "
                + Text.figure(first / chosen) + "x.");
    }

    private static double nanos(Runnable call) {
        double[] times = new double[TIMED_CALLS];
        for (int i = 0; i < times.length; i++) {
            long start = System.nanoTime();
            call.run();
            times[i] = (double) (System.nanoTime() - start);
        }
        return Median.of(times);
    }

    private void watch(Runnable call, String family, String kind) {
        if (!changes(call, family, kind)) {
            say("     No change: no other variant would do better here, or the machine is too loaded for a race.");
        }
    }

    /** Makes calls, and shows the family's changes, until those of a kind have come and ended. Returns whether any came. */
    private boolean changes(Runnable call, String family, String kind) {
        boolean seen = false;
        for (long end = System.nanoTime() + PATIENCE_NANOS; System.nanoTime() < end; ) {
            call.run();
            AdaptationEvent event = events.poll();
            if (event != null && event.family().equals(family)) {
                say("     " + event.kernelBefore() + " -> " + event.kernelAfter() + "  " + Text.safe(event.reason()));
                seen |= event.reason().startsWith(kind);
                end = seen ? System.nanoTime() + CALM_NANOS : end;
            }
        }
        return seen;
    }

    private void say(String line) {
        out.println(line);
        out.flush();
    }
}
