package dev.himada.bench.cold.program;

import dev.himada.AdaptiveEngine;
import dev.himada.Explanation;
import dev.himada.api.Storage;
import dev.himada.bench.cold.job.ColdJob;
import dev.himada.bench.cold.job.TopKJob;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * The child JVM in which a tuned engine and pinned engines take turns at top-10 queries. Its arguments are
 * {@code quiet SECONDS} or {@code loaded SECONDS}, and it needs the property {@code himada.home}.
 */
public final class LoadProgram {
    private static final String FAMILY = "score-dot.f32";
    private static final int ROWS = 20_000;
    private static final int WIDTH = 384;
    private static final int FASTEST_VARIANTS = 3;
    private static final long TURN_NANOS = 50_000_000;
    private static final long LOAD_PHASE_NANOS = 3_000_000_000L;
    private static final long PIN_LIMIT_NANOS = 60_000_000_000L;

    private final ColdJob job = new TopKJob(ROWS, WIDTH);
    private double checksum;

    private LoadProgram() {
        job.prepare();
    }

    public static void main(String[] args) {
        boolean loaded = switch (args[0]) {
            case "quiet" -> false;
            case "loaded" -> true;
            default -> throw new IllegalArgumentException("the mode must be quiet or loaded");
        };
        new LoadProgram().run(loaded, Long.parseLong(args[1]) * 1_000_000_000);
    }

    private void run(boolean loaded, long nanos) {
        // The pinned engines have a home of their own, so that the automatic engine inherits nothing from them.
        Path pinnedHome = Path.of(Objects.requireNonNull(System.getProperty("himada.home"), "himada.home"), "pinned");
        List<TimedEngine> pinned = new ArrayList<>();
        for (String variant : bestVariants(pinnedHome)) {
            pinned.add(new TimedEngine(variant, pin(pinnedHome, variant)));
        }
        JitWarmup.repeatUntilQuiet(() -> pinned.forEach(one -> checksum += job.step(one.engine, 0)));
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            checksum += job.step(engine, 0);
            engine.tune();
            engine.addListener(event -> {
                if (event.family().equals(FAMILY)) {
                    ChildOutput.print(
                            "switch", event.kernelBefore() + " to " + event.kernelAfter() + ": " + event.reason());
                }
            });
            TimedEngine automatic = new TimedEngine("automatic", engine);
            List<TimedEngine> all = new ArrayList<>(pinned);
            all.add(automatic);
            long start = System.nanoTime();
            if (loaded) {
                startLoad(start, nanos);
            }
            Random order = new Random(1);
            while (System.nanoTime() - start < nanos) {
                Collections.shuffle(all, order);
                all.forEach(TimedEngine::takeTurn);
            }
            TimedEngine best = Collections.min(pinned, Comparator.comparingDouble(TimedEngine::meanNanos));
            pinned.forEach(one -> ChildOutput.print("pinned", one.name + " " + one.meanNanos()));
            ChildOutput.print("nanos", automatic.meanNanos());
            ChildOutput.print("best-nanos", best.meanNanos());
            ChildOutput.print("best", best.name);
            ChildOutput.print("checksum", checksum);
        } finally {
            pinned.forEach(one -> one.engine.close());
        }
    }

    /** Returns the fastest few variants, with the best threaded one and the best single-threaded one among them. */
    private Set<String> bestVariants(Path home) {
        try (AdaptiveEngine engine = AdaptiveEngine.builder().home(home).start()) {
            checksum += job.step(engine, 0);
            engine.tune();
            List<String> ranked = engine.explain(FAMILY, Storage.HEAP, 1, WIDTH, ROWS).candidates().stream()
                    .filter(one -> one.nanos().isPresent() && one.exclusion().isEmpty())
                    .map(Explanation.Candidate::name)
                    .toList();
            Set<String> best = new LinkedHashSet<>(ranked.subList(0, Math.min(FASTEST_VARIANTS, ranked.size())));
            ranked.stream().filter(name -> name.endsWith("-mt")).findFirst().ifPresent(best::add);
            ranked.stream().filter(name -> !name.endsWith("-mt")).findFirst().ifPresent(best::add);
            return best;
        }
    }

    /** Returns an engine that runs the variant and does no background work. */
    private AdaptiveEngine pin(Path home, String variant) {
        AdaptiveEngine engine = AdaptiveEngine.builder()
                .home(home)
                .frozen(true)
                .persist(false)
                .jmx(false)
                .pin(FAMILY, variant)
                .start();
        long start = System.nanoTime();
        do {
            if (System.nanoTime() - start > PIN_LIMIT_NANOS) {
                throw new IllegalStateException("the engine that is pinned to " + variant + " does not select it");
            }
            checksum += job.step(engine, 0);
        } while (!engine.selectedName(FAMILY, Storage.HEAP, 1, WIDTH, ROWS).equals(variant));
        engine.pause();
        return engine;
    }

    /** Starts threads on half the cores, which spin for 3 s and rest for 3 s. */
    private static void startLoad(long start, long nanos) {
        for (int i = 0; i < Math.max(1, Runtime.getRuntime().availableProcessors() / 2); i++) {
            Thread.ofPlatform().name("load").daemon().start(() -> {
                for (long elapsed = 0; elapsed < nanos; elapsed = System.nanoTime() - start) {
                    if ((elapsed / LOAD_PHASE_NANOS) % 2 == 1) {
                        LockSupport.parkNanos(LOAD_PHASE_NANOS - elapsed % LOAD_PHASE_NANOS);
                    }
                }
            });
        }
    }

    /** An engine, and the queries that it has answered. */
    private final class TimedEngine {
        private final String name;
        private final AdaptiveEngine engine;
        private long queries;
        private long nanos;

        TimedEngine(String name, AdaptiveEngine engine) {
            this.name = name;
            this.engine = engine;
        }

        void takeTurn() {
            long start = System.nanoTime();
            long elapsed;
            do {
                checksum += job.step(engine, queries++);
                elapsed = System.nanoTime() - start;
            } while (elapsed < TURN_NANOS);
            nanos += elapsed;
        }

        double meanNanos() {
            return (double) nanos / queries;
        }
    }
}
