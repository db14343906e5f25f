package dev.himada;

import static dev.himada.Engines.await;
import static dev.himada.Engines.repeatUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.api.Storage;
import dev.himada.engine.Internals;
import dev.himada.internal.Traits;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.reduce.Reduction;
import dev.himada.store.LogEvent;
import dev.himada.thermal.Sensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What needs the engine's real thread. Its policy is tested on a simulated clock, in the package {@code tune}. */
class AdaptationTest {
    private static final int LENGTH = 16_384;
    private static final float[] A = Engines.integers(LENGTH, 1);
    private static final float EXPECTED = Engines.dot(A, A);

    @TempDir
    Path home;

    private final List<AdaptationEvent> events = new CopyOnWriteArrayList<>();
    private final Map<String, Integer> repeats = new ConcurrentHashMap<>(Map.of("opencl-wide", 1, "opencl-narrow", 2));

    private volatile double celsius = 45;

    /** Two variants that outrun scalar, and can be slowed: each repeats a native kernel some number of times. */
    private TestBackend backend() {
        Reduction<Object> fast = TestBackend.kernel("native", FamiliesF32.DOT);
        TestBackend backend = new TestBackend();
        Map.of("opencl-wide", 512, "opencl-narrow", 128)
                .forEach((name, bits) -> backend.add(
                        FamiliesF32.DOT, name, new Traits(Traits.Code.JAVA, bits, 1, false), (a, i, b, j, n) -> {
                            for (int extra = repeats.get(name); extra > 1; extra--) {
                                fast.reduce(a, i, b, j, n);
                            }
                            return fast.reduce(a, i, b, j, n);
                        }));
        return backend;
    }

    private EngineBuilder builder() {
        EngineBuilder builder = backend()
                .builder(home)
                .interval(Duration.ofMillis(10))
                .budget(1)
                .threads(1)
                .listener(events::add)
                .thermalPolicy(ThermalPolicy.COOL);
        Internals.of(builder).sensor = () -> Sensor.Reading.of(celsius);
        return builder;
    }

    private AdaptiveEngine tuned(EngineBuilder builder) {
        AdaptiveEngine engine = builder.start();
        engine.tune("dot.f32", Storage.HEAP, LENGTH);
        return engine;
    }

    private AdaptiveEngine tuned() {
        return tuned(builder());
    }

    private static String selected(AdaptiveEngine engine) {
        return engine.selectedName("dot.f32", LENGTH);
    }

    private boolean heard(String kind) {
        return events.stream().anyMatch(event -> event.reason().startsWith(kind + "("));
    }

    /** An engine that is given an executor does not watch the machine's load, so other builds cannot put off its race. */
    @Test
    void slowingTheSelectedVariantLeadsToAnOnlineSwitch() throws IOException {
        try (AdaptiveEngine engine = tuned(builder().executor(Runnable::run))) {
            String first = selected(engine);
            repeats.computeIfPresent(first, (name, count) -> 10 * count);
            repeatUntil(
                    () -> heard("online"), () -> assertThat(engine.dot(A, A)).isEqualTo(EXPECTED));
            assertThat(selected(engine)).isNotEqualTo(first);
        }
        assertThat(Engines.decisions(home)).extracting(LogEvent::kind).startsWith("startup", "online");
    }

    /**
     * The log is unwritable at first, so that its appearance shows that the thread has run since the heat began. An engine
     * that ignored the pause would retry that write only a second, and so many ticks, later.
     */
    @Test
    void aPausedEngineWritesItsLogButDoesNotAdaptUntilItIsResumed() throws IOException {
        Path log = Files.createDirectory(home.resolve("adapt.json"));
        try (AdaptiveEngine engine = tuned()) {
            engine.pause();
            engine.tune();
            celsius = 99;
            Files.delete(log);
            await(() -> Files.exists(log));
            assertThat(heard("thermal")).isFalse();
            engine.resume();
            await(() -> heard("thermal"));
        }
    }

    @Test
    void survivesAListenerThatThrowsAndASensorThatHangs() {
        EngineBuilder builder = builder().listener(event -> {
            throw new StackOverflowError("planted");
        });
        Internals.of(builder).sensor = () -> {
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
            return Sensor.Reading.of(99);
        };
        try (AdaptiveEngine engine = tuned(builder)) {
            engine.tune("dot.f32", Storage.HEAP, 100);
            assertThat(events).hasSize(2);
        }
    }

    @Test
    void closeLeavesNoThreadAndCallsGoOn() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        AdaptiveEngine engine = tuned(builder().startupBudget(Duration.ofMinutes(1)));
        String last = selected(engine);
        Thread.currentThread().interrupt();
        engine.close();
        engine.close();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(
                        thread -> !before.contains(thread) && thread.getName().startsWith("himada"));
        assertThat(engine.dot(A, A)).isEqualTo(EXPECTED);
        assertThat(engine.sum(new double[] {1, 2})).isEqualTo(3);
        assertThat(selected(engine)).isEqualTo(last);
        assertThatThrownBy(engine::tune)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("closed");
    }

    @Test
    void aHomeThatCannotBeWrittenWarnsOnce() throws IOException {
        List<String> warnings = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger("dev.himada");
        logger.setFilter(record -> !warnings.add(record.getMessage()));
        try (AdaptiveEngine engine =
                tuned(builder().home(Files.createFile(home.resolve("file")).resolve("home")))) {
            engine.tune("dot.f32", Storage.HEAP, 100);
            assertThat(engine.dot(A, A)).isEqualTo(EXPECTED);
        } finally {
            logger.setFilter(null);
        }
        assertThat(warnings).filteredOn(text -> text.startsWith("Cannot write")).hasSize(1);
    }
}
