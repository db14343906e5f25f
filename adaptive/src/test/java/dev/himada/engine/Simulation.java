package dev.himada.engine;

import dev.himada.AdaptationEvent;
import dev.himada.TestBackend;
import dev.himada.api.Storage;
import dev.himada.call.Selection;
import dev.himada.policy.Timing;
import dev.himada.race.Contender;
import dev.himada.race.Effort;
import dev.himada.race.Tuner;
import dev.himada.settings.Setting;
import dev.himada.settings.Settings;
import dev.himada.settings.Sources;
import dev.himada.spi.Shape;
import dev.himada.spi.Traits;
import dev.himada.spi.family.FamiliesF32;
import dev.himada.spi.kernel.Reduction;
import dev.himada.thermal.Pressure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Properties;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;

/** Drives the engine's real policy, tick by tick, on a seeded model of a machine. Nothing in it sleeps. */
final class Simulation implements Measurer {
    /** The true time of a variant at a tick, for 1,000 elements. */
    interface Machine {
        double nanos(String variant, int tick);
    }

    static final List<String> VARIANTS = List.of("opencl-wide", "opencl-middle", "opencl-narrow");
    private static final int SAMPLES_PER_TICK = 20;

    final List<AdaptationEvent> events = new ArrayList<>();
    IntFunction<OptionalInt> pressure = tick -> OptionalInt.of(0);
    IntFunction<Integer> length = tick -> 1000;
    double noise = 0.05;
    int samplesPerTick = SAMPLES_PER_TICK;
    long raceNanos = 10_000_000;

    /** The time of all calls: as routed, under a clairvoyant choice, and under the first choice kept for ever. */
    double actual, clairvoyant, frozen;

    int races;
    int tick;

    private final Machine machine;
    private final Random random;
    private final Adapter adapter;
    private final Route<Reduction<Object>> route;
    private final String firstChoice;

    Simulation(Path home, long seed, Map<Setting, String> settings, Machine machine) {
        this.machine = machine;
        this.random = new Random(seed);
        TestBackend backend = new TestBackend();
        for (int i = 0; i < VARIANTS.size(); i++) {
            backend.add(
                    FamiliesF32.DOT,
                    VARIANTS.get(i),
                    new Traits(Traits.Code.JAVA, 512 >> i, 1, false),
                    TestBackend.scalar(FamiliesF32.DOT));
        }
        EngineDependencies parts = new EngineDependencies();
        parts.backends.add(backend);
        parts.listeners.add(events::add);
        Map<Setting, String> all = new HashMap<>(
                Map.of(Setting.HOME, home.toString(), Setting.BACKENDS, "opencl", Setting.PERSIST, "false"));
        all.putAll(settings);
        EngineRuntime core = new EngineRuntime(new Settings(new Sources(all, new Properties(), Map.of())), parts);
        Climate climate = new Climate(
                core.settings.thermalPolicy,
                () -> new Pressure(pressure.apply(tick), Double.NaN, "simulated"),
                () -> Pressure.unknown("no GPU"));
        adapter = new Adapter(core, this, climate, () -> {});
        route = core.router.route(FamiliesF32.DOT, Storage.HEAP, Shape.vector(1000));
        core.router.use(route);
        adapter.tuneUsed();
        firstChoice = selected();
        races = 0;
    }

    String selected() {
        return route.choice.contender().name();
    }

    Simulation run(int ticks) {
        for (int end = tick + ticks; tick < end; tick++) {
            double scale = Selection.units(length.apply(tick)) / Selection.units(1000);
            actual += scale * truth(selected());
            frozen += scale * truth(firstChoice);
            clairvoyant +=
                    scale * VARIANTS.stream().mapToDouble(this::truth).min().orElseThrow();
            for (int i = 0; i < samplesPerTick; i++) {
                route.choice
                        .selection()
                        .record(
                                scale * sample(selected()),
                                1,
                                1,
                                length.apply(tick).longValue());
            }
            adapter.tick();
            adapter.flush();
        }
        return this;
    }

    List<String> reasons(String kind) {
        return events.stream()
                .map(AdaptationEvent::reason)
                .filter(reason -> reason.startsWith(kind + "("))
                .toList();
    }

    private double truth(String variant) {
        return VARIANTS.contains(variant) ? machine.nanos(variant, tick) : 20_000;
    }

    /** One sample in fifty meets a pause. */
    private double sample(String variant) {
        return truth(variant) * Math.exp(noise * random.nextGaussian()) * (random.nextInt(50) == 0 ? 20 : 1);
    }

    @Override
    public <K> void prepare(Route<K> where, List<Contender<K>> field, Runnable checkpoint) {
        field.forEach(contender -> contender.verify(where.storage, checkpoint));
    }

    @Override
    public <K> Tuner.Result race(Route<K> where, List<Contender<K>> field, Effort effort, Runnable checkpoint) {
        prepare(where, field, checkpoint);
        races++;
        Map<String, Timing> timings = new HashMap<>();
        for (Contender<K> contender : field) {
            timings.put(
                    contender.name(),
                    Timing.of(DoubleStream.generate(() -> sample(contender.name()))
                            .limit(15)
                            .toArray()));
        }
        return new Tuner.Result(timings, false);
    }

    @Override
    public long nanoTime() {
        return races * raceNanos;
    }
}
