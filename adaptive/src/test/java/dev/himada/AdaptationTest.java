package dev.himada;

import static dev.himada.Engines.await;
import static dev.himada.Engines.repeatUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.himada.api.Storage;
import dev.himada.engine.Internals;
import dev.himada.internal.Shape;
import dev.himada.internal.Traits;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.reduce.Reduction;
import dev.himada.race.Effort;
import dev.himada.store.AdaptLog;
import dev.himada.store.LogEvent;
import dev.himada.store.Profile;
import dev.himada.store.ProfileFormat;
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
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Adaptation with real threads and the real clock. */
class AdaptationTest {
    private static final int LENGTH = 16_384;
    private static final float[] A = Engines.integers(LENGTH, 1);
    private static final float EXPECTED = Engines.dot(A, A);

    @TempDir
    Path home;

    private final List<AdaptationEvent> events = new CopyOnWriteArrayList<>();
    private final Map<String, Integer> repeats = new ConcurrentHashMap<>(Map.of("opencl-wide", 1, "opencl-narrow", 2));
    private final AtomicLong tunerCalls = new AtomicLong();
    private final AtomicLong readings = new AtomicLong();
    private volatile double celsius = 45;

    /** Two variants that outrun scalar, and can be slowed: each repeats a native kernel some number of times. */
    private TestBackend backend() {
        Reduction<Object> fast = TestBackend.kernel("native", FamiliesF32.DOT);
        TestBackend backend = new TestBackend();
        Map.of("opencl-wide", 512, "opencl-narrow", 128)
                .forEach((name, bits) -> backend.add(
                        FamiliesF32.DOT, name, new Traits(Traits.Code.JAVA, bits, 1, false), (a, i, b, j, n) -> {
                            if (a != A && n == LENGTH) {
                                tunerCalls.incrementAndGet();
                            }
                            for (int extra = repeats.get(name); extra > 1; extra--) {
                                fast.reduce(a, i, b, j, n);
                            }
                            return fast.reduce(a, i, b, j, n);
                        }));
        return backend;
    }

    private EngineBuilder builder(TestBackend backend) {
        EngineBuilder builder = backend.builder(home)
                .interval(Duration.ofMillis(10))
                .budget(1)
                .threads(1)
                .listener(events::add)
                .thermalPolicy(ThermalPolicy.COOL);
        Internals.of(builder).sensor = () -> {
            readings.incrementAndGet();
            return Sensor.Reading.of(celsius);
        };
        return builder;
    }

    private AdaptiveEngine tuned(EngineBuilder builder) {
        AdaptiveEngine engine = builder.start();
        engine.tune("dot.f32", Storage.HEAP, LENGTH);
        return engine;
    }

    private AdaptiveEngine tuned() {
        return tuned(builder(backend()));
    }

    private static String selected(AdaptiveEngine engine) {
        return engine.selectedName("dot.f32", LENGTH);
    }

    private boolean heard(String kind) {
        return events.stream().anyMatch(event -> event.reason().startsWith(kind + "("));
    }

    private List<Path> profiles() throws IOException {
        try (Stream<Path> files = Files.walk(home)) {
            return files.filter(file -> file.getParent().endsWith("profiles")
                            && file.toString().endsWith(".json"))
                    .toList();
        }
    }

    @Test
    void slowingTheSelectedVariantThreefoldLeadsToAnOnlineSwitch() throws IOException {
        try (AdaptiveEngine engine = tuned()) {
            String first = selected(engine);
            repeats.computeIfPresent(first, (name, count) -> 3 * count);
            repeatUntil(
                    () -> heard("online"), () -> assertThat(engine.dot(A, A)).isEqualTo(EXPECTED));
            assertThat(selected(engine)).isNotEqualTo(first);
        }
        assertThat(AdaptLog.read(home.resolve("adapt.json")))
                .extracting(LogEvent::kind)
                .startsWith("startup", "online");
    }

    @Test
    void aSecondStartUsesTheProfileAndRacesOnlyANewVariant() throws IOException {
        String first;
        try (AdaptiveEngine engine = tuned()) {
            first = selected(engine);
        }
        events.clear();
        tunerCalls.set(0);
        Explanation saved;
        try (AdaptiveEngine engine = tuned()) {
            saved = engine.explain("dot.f32", Storage.HEAP, LENGTH);
        }
        assertThat(saved.selected()).isEqualTo(first);
        assertThat(tunerCalls).hasValue(0);
        assertThat(events).isEmpty();

        try (AdaptiveEngine engine =
                tuned(builder(backend().add(FamiliesF32.DOT, "opencl-new", TestBackend.scalar(FamiliesF32.DOT))))) {
            Explanation now = engine.explain("dot.f32", Storage.HEAP, LENGTH);
            assertThat(Engines.candidate(now, "opencl-new").nanos()).isPresent();
            assertThat(Engines.candidate(now, "scalar").nanos())
                    .isEqualTo(Engines.candidate(saved, "scalar").nanos());
        }
    }

    @Test
    void aFrozenEngineUsesAShippedProfileAndNeverRaces(@TempDir Path otherHome) throws IOException {
        String first;
        try (AdaptiveEngine engine = tuned()) {
            first = selected(engine);
        }
        tunerCalls.set(0);
        try (AdaptiveEngine engine = tuned(builder(backend())
                .home(otherHome)
                .profile(profiles().getFirst())
                .frozen(true))) {
            engine.tune("dot.f32", Storage.HEAP, 10);
            assertThat(selected(engine)).isEqualTo(first);
            assertThat(engine.explain("dot.f32", Storage.HEAP, 10).candidates())
                    .allMatch(one -> one.nanos().isEmpty());
        }
        assertThat(tunerCalls).hasValue(0);
        assertThat(otherHome).isEmptyDirectory();
    }

    @Test
    void aFrozenEngineKeepsItsWinnersAcrossAnUpgrade() throws IOException {
        String first;
        try (AdaptiveEngine engine = tuned()) {
            first = selected(engine);
        }
        ObjectMapper json = new ObjectMapper();
        JsonNode profile = json.readTree(profiles().getFirst().toFile());
        ((ObjectNode) profile.get("backends")).put("opencl", "older");
        Path shipped = Files.writeString(home.resolve("shipped.json"), profile.toString());
        try (AdaptiveEngine engine = tuned(builder(backend()).profile(shipped).frozen(true))) {
            assertThat(selected(engine)).isEqualTo(first).startsWith("opencl");
            assertThat(engine.explain("dot.f32", Storage.HEAP, LENGTH).reason()).startsWith("the fastest");
        }
    }

    @Test
    void aRunWithFewerBackEndsDoesNotCostTheNextItsFastestVariant() {
        tuned().close();
        try (AdaptiveEngine engine = builder(backend()).backends("scalar").start()) {
            Internals.of(engine).retune(FamiliesF32.DOT, Storage.HEAP, Shape.vector(LENGTH), Effort.QUICK);
        }
        try (AdaptiveEngine engine = tuned()) {
            assertThat(selected(engine)).startsWith("opencl");
        }
    }

    @Test
    void aPinDoesNotCostTheNextRunItsFastestVariant() {
        tuned(builder(backend()).pin("dot.f32", "scalar")).close();
        try (AdaptiveEngine engine = tuned(builder(backend()).frozen(true))) {
            assertThat(selected(engine)).startsWith("opencl");
        }
    }

    @Test
    void tuneTakesAgainWhatTheProfileMeasuredUnderLoad() throws IOException {
        tuned().close();
        Path profile = profiles().getFirst();
        Files.writeString(
                profile,
                Files.readString(profile).replace("\"extrapolated\"", "\"under_load\": true, \"extrapolated\""));
        assertThat(ProfileFormat.read(profile).entries()).allMatch(Profile.Entry::underLoad);

        tuned().close();

        assertThat(ProfileFormat.read(profile).entries()).noneMatch(Profile.Entry::underLoad);
    }

    @Test
    void aDamagedProfileIsSetAside() throws IOException {
        tuned().close();
        Path profile = profiles().getFirst();
        Files.writeString(profile, "{\"version\": 1, \"buck");
        tuned().close();
        assertThat(Path.of(profile + ".damaged-1")).hasContent("{\"version\": 1, \"buck");
        assertThat(ProfileFormat.read(profile).entries()).hasSize(1);
    }

    @Test
    void anExplicitTuneRunsWhileHotButIsNotSaved() throws IOException {
        celsius = 99;
        try (AdaptiveEngine engine = builder(backend()).start()) {
            await(() -> readings.get() > 2);
            engine.tune("dot.f32", Storage.HEAP, LENGTH);
            assertThat(selected(engine)).isEqualTo("scalar");
            assertThat(engine.explain("dot.f32", Storage.HEAP, LENGTH).reason()).contains("pressure 97");
            assertThat(profiles()).isEmpty();
            celsius = 45;
            repeatUntil(() -> Files.isDirectory(home.resolve("profiles")), () -> engine.dot(A, A));
        }
        assertThat(events)
                .extracting(event -> event.reason().split("\\(")[0])
                .startsWith("startup", "thermal", "cooled");
    }

    @Test
    void aPausedEngineDoesNotAdaptUntilItIsResumed() {
        try (AdaptiveEngine engine = tuned()) {
            engine.pause();
            engine.tune();
            long before = readings.get();
            celsius = 99;
            LockSupport.parkNanos(200_000_000);
            assertThat(readings.get()).isLessThanOrEqualTo(before + 1);
            assertThat(heard("thermal")).isFalse();
            engine.resume();
            await(() -> heard("thermal"));
        }
    }

    @Test
    void survivesAListenerThatThrowsAndASensorThatHangs() {
        EngineBuilder builder = builder(backend()).listener(event -> {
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
        AdaptiveEngine engine = tuned(builder(backend()).startupBudget(Duration.ofMinutes(1)));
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
        try (AdaptiveEngine engine = tuned(
                builder(backend()).home(Files.createFile(home.resolve("file")).resolve("home")))) {
            engine.tune("dot.f32", Storage.HEAP, 100);
            assertThat(engine.dot(A, A)).isEqualTo(EXPECTED);
        } finally {
            logger.setFilter(null);
        }
        assertThat(warnings).filteredOn(text -> text.startsWith("Cannot write")).hasSize(1);
    }

    @Test
    void withoutPersistenceNothingIsWritten() {
        tuned(builder(backend()).persist(false)).close();
        assertThat(heard("startup")).isTrue();
        assertThat(home).isEmptyDirectory();
    }
}
