package dev.himada.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import dev.himada.ThermalPolicy;
import dev.himada.api.Storage;
import dev.himada.engine.Internals;
import dev.himada.internal.Family;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.conformance.SelfTest;
import dev.himada.ops.Families;
import dev.himada.store.AdaptLog;
import dev.himada.thermal.Sensor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StressTest {
    private static final int CALLERS = 64;

    @TempDir
    Path home;

    private final AtomicInteger celsius = new AtomicInteger(40);
    private final Map<String, LongAdder> switches = new ConcurrentHashMap<>();
    private final Set<Family<?>> called = ConcurrentHashMap.newKeySet();
    private final LongAdder calls = new LongAdder();
    private volatile AdaptiveEngine engine;
    private volatile boolean over;

    private AdaptiveEngine open() {
        EngineBuilder builder = AdaptiveEngine.builder()
                .home(home)
                .backends(Child.FULL ? new String[] {"native", "vector"} : new String[] {"native"})
                .startupBudget(Duration.ZERO)
                .interval(Duration.ofMillis(5))
                .thermalPolicy(ThermalPolicy.COOL)
                .driftObservations(20)
                .listener(
                        event -> switches.computeIfAbsent(event.reason().split("\\(", -1)[0], absent -> new LongAdder())
                                .increment());
        Internals.of(builder).sensor = () -> Sensor.Reading.of(celsius.get());
        return builder.start();
    }

    private Void caller(int number) throws MismatchException {
        SplittableRandom random = new SplittableRandom(number);
        while (!over) {
            // The engine may be closed at any moment of these calls.
            AdaptiveEngine current = engine;
            Family<?> family = Families.all().get(random.nextInt(Families.all().size()));
            Storage storage = SelfTest.STORAGES.get(Math.max(0, random.nextInt(-5, 3)));
            Work.call(current, family, storage, Work.shape(family, random.nextInt(16) == 0), random.nextLong());
            Work.exact(current, 96, random.nextInt());
            called.add(family);
            calls.increment();
            // Without a rest, the engine's one thread would hardly run.
            LockSupport.parkNanos(random.nextInt(8) == 0 ? random.nextLong(2_000_000_000) : 0);
        }
        return null;
    }

    private long count(String kind) {
        return switches.getOrDefault(kind, new LongAdder()).sum();
    }

    private void awaitSwitch(int temperature, String kind) throws InterruptedException {
        long before = count(kind);
        celsius.set(temperature);
        for (int waits = 0; count(kind) == before; waits++) {
            assertThat(waits).as("tenths of a second without a %s switch", kind).isLessThan(1800);
            Thread.sleep(100);
        }
    }

    @Test
    void everyResultIsRightWhileVariantsSwitchHeatCyclesAndEnginesComeAndGo() throws Exception {
        engine = open();
        Work.everyFamily(engine);
        Work.exact(engine, 96, 0);
        engine.tune();
        List<Future<Void>> callers = new ArrayList<>();
        int engines = 0;
        try (var platform = Executors.newCachedThreadPool();
                var virtual = Executors.newVirtualThreadPerTaskExecutor()) {
            try {
                IntStream.range(0, CALLERS)
                        .forEach(i -> callers.add((i % 8 == 0 ? virtual : platform).submit(() -> caller(i))));
                long end = System.nanoTime() + (Child.FULL ? 180 : 20) * 1_000_000_000L;
                for (; engines < 3 || System.nanoTime() < end; engines++) {
                    for (int wave = 0; wave < 2; wave++) {
                        Thread.sleep(1000);
                        awaitSwitch(99, "thermal");
                        awaitSwitch(40, "cooled");
                    }
                    AdaptiveEngine old = engine;
                    engine = open();
                    old.close();
                }
            } finally {
                over = true;
                engine.close();
            }
        }
        for (var caller : callers) {
            caller.get();
        }
        System.out.println(calls + " checked calls on " + engines + " engines, with switches " + switches);
        assertThat(called).containsAll(Families.all());
        assertThat(count("quarantine")).isZero();
        assertThat(Work.ownThreads()).isEmpty();
        assertThat(AdaptLog.read(home.resolve("adapt.json"))).isNotEmpty();
    }
}
