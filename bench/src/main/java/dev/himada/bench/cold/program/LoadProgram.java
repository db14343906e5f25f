package dev.himada.bench.cold.program;

import dev.himada.AdaptiveEngine;
import dev.himada.Explanation;
import dev.himada.api.Storage;
import dev.himada.bench.cold.job.ColdJob;
import dev.himada.bench.cold.job.TopKJob;
import dev.himada.tools.timing.CallTurn;
import dev.himada.tools.timing.InterleavedTimer;
import dev.himada.tools.timing.Samples;
import dev.himada.tools.workload.VoidCall;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The child JVM in which a tuned engine and pinned engines take turns at top-10 queries. Its arguments are
 * {@code quiet SECONDS} or {@code loaded SECONDS}, and it needs the property {@code himada.home}.
 */
public final class LoadProgram {
    private static final String FAMILY = "score-dot.f32";
    private static final int ROWS = 20_000;
    private static final int WIDTH = 384;
    private static final int FASTEST_VARIANTS = 3;
    private static final Duration TURN = Duration.ofMillis(50);
    private static final long LOAD_PHASE_NANOS = 3_000_000_000L;
    private static final long PIN_LIMIT_NANOS = 60_000_000_000L;

    private final ColdJob job = new TopKJob(ROWS, WIDTH);
    private double checksum;
    private long queries;

    private LoadProgram() {
        job.prepare();
    }

    public static void main(String[] args) {
        boolean loaded = switch (args[0]) {
            case "quiet" -> false;
            case "loaded" -> true;
            default -> throw new IllegalArgumentException("the mode must be quiet or loaded");
        };
        new LoadProgram().run(loaded, Duration.ofSeconds(Long.parseLong(args[1])));
    }

    private void run(boolean loaded, Duration time) {
        // The pinned engines have a home of their own, so that the automatic engine inherits nothing from them.
        Path pinnedHome = Path.of(Objects.requireNonNull(System.getProperty("himada.home"), "himada.home"), "pinned");
        List<String> variants = List.copyOf(bestVariants(pinnedHome));
        List<AdaptiveEngine> pinned =
                variants.stream().map(variant -> pin(pinnedHome, variant)).toList();
        JitWarmup.repeatUntilQuiet(() -> pinned.forEach(this::query));
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            query(engine);
            engine.tune();
            engine.addListener(event -> {
                if (event.family().equals(FAMILY)) {
                    ChildOutput.print(
                            "switch", event.kernelBefore() + " to " + event.kernelAfter() + ": " + event.reason());
                }
            });
            List<CallTurn> turns = Stream.concat(Stream.of(engine), pinned.stream())
                    .map(one -> new CallTurn(VoidCall.of(() -> query(one)), TURN))
                    .toList();
            if (loaded) {
                startLoad(System.nanoTime(), time.toNanos());
            }
            List<Double> means = new InterleavedTimer(turns)
                    .run(1, time).stream().map(LoadProgram::meanNanos).toList();
            List<Double> rivals = means.subList(1, means.size());
            ChildOutput.print("nanos", means.getFirst());
            ChildOutput.print("best-nanos", Collections.min(rivals));
            ChildOutput.print("best", variants.get(rivals.indexOf(Collections.min(rivals))));
            ChildOutput.print("checksum", checksum);
        } finally {
            pinned.forEach(AdaptiveEngine::close);
        }
    }

    private void query(AdaptiveEngine engine) {
        checksum += job.step(engine, queries++);
    }

    /** Turns are equally long, so the mean time of a query is the harmonic mean of theirs. */
    private static double meanNanos(Samples turns) {
        return 1 / turns.values().stream().collect(Collectors.averagingDouble(nanos -> 1 / nanos));
    }

    /** Returns the fastest few variants, with the best threaded one and the best single-threaded one among them. */
    private Set<String> bestVariants(Path home) {
        try (AdaptiveEngine engine = AdaptiveEngine.builder().home(home).start()) {
            query(engine);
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
            query(engine);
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
}
