package dev.himada.tune;

import dev.himada.AdaptationEvent;
import dev.himada.TestBackend;
import dev.himada.api.Storage;
import dev.himada.call.MeteredKernel;
import dev.himada.dispatch.Bucket;
import dev.himada.dispatch.Candidate;
import dev.himada.dispatch.VariantState;
import dev.himada.engine.EngineDependencies;
import dev.himada.engine.EngineRuntime;
import dev.himada.internal.Configurable;
import dev.himada.internal.Parameter;
import dev.himada.internal.Shape;
import dev.himada.internal.Traits;
import dev.himada.internal.Variant;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.reduce.Reduction;
import dev.himada.policy.Timing;
import dev.himada.race.Effort;
import dev.himada.race.ScratchRace;
import dev.himada.settings.Setting;
import dev.himada.settings.SettingSources;
import dev.himada.settings.Settings;
import dev.himada.thermal.Pressure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;

/**
 * Drives the engine's real policy, a second at a time, on a seeded model of a machine and a program. Nothing in it
 * sleeps, and no kernel is timed.
 */
final class Simulation implements Measurer {
    /** The true time of a variant at a tick, for 1,000 elements. */
    interface Machine {
        double nanos(String variant, int tick);
    }

    /** Variants on one thread, widest first. */
    static final List<String> VARIANTS = List.of("opencl-wide", "opencl-middle", "opencl-narrow");

    static final String THREADED = "opencl-wide-mt";

    private static final long SECOND = 1_000_000_000;
    private static final Reduction<Object> DOT = TestBackend.scalar(FamiliesF32.DOT);

    final List<AdaptationEvent> events = new ArrayList<>();

    /** The bucket and the shape of each race on scratch data. */
    final List<String> scratchRaces = new ArrayList<>();

    /** Each variant that a race on scratch data has timed, those of {@link #tune} included. */
    final Set<String> timedOnScratch = new HashSet<>();

    /** For each length that the program uses, the share of each second that it spends in those calls. */
    IntFunction<Map<Integer, Double>> program = tick -> Map.of(1000, 0.01);

    IntFunction<OptionalInt> pressure = tick -> OptionalInt.of(0);
    IntPredicate loaded = tick -> false;
    /** Whether a variant gives up its bounds at a tick. */
    BiPredicate<String, Integer> misfit = (variant, tick) -> false;

    /** Whether each timed call is counted too, and no call meets a pause. */
    boolean counting;

    double cores = 2;
    double noise = 0.05;
    long raceNanos = 10_000_000;

    /** The timings that a race on scratch data only scales up from a smaller shape, by variant. */
    Map<String, Double> estimates = Map.of();

    /** Whether the program's shapes are too large to be raced on scratch data. */
    boolean extrapolating;

    /** Whether the variants run out of memory when they are checked. */
    boolean starved;

    /** Whether the JIT is too busy to compile Vector API code. */
    boolean compilerBusy;

    /** The time of all calls: as routed, under a clairvoyant choice, and under the first choice kept for ever. */
    double actual, clairvoyant, frozen;

    int warmUps;
    int tick;

    final EngineRuntime runtime;

    private final Machine machine;
    private final List<String> variants;
    private final Random random;
    private final TuningLoop loop;
    private String firstChoice;
    private long spent;

    /** Returns the traits of the {@link #VARIANTS}, in a map that may be added to. */
    static Map<String, Traits> variants() {
        Map<String, Traits> variants = new LinkedHashMap<>();
        for (int i = 0; i < VARIANTS.size(); i++) {
            variants.put(VARIANTS.get(i), new Traits(Traits.Code.NATIVE, 512 >> i, 1, false));
        }
        return variants;
    }

    /** Models the variants on one thread, and tunes the bucket of 1,000 elements as a user would. */
    static Simulation tuned(Path home, long seed, Map<Setting, String> settings, Machine machine) {
        return new Simulation(home, seed, settings, variants(), machine).tune(1000);
    }

    /** Kernels that take any number of threads, and ignore it. */
    private record Threaded(Reduction<Object> kernel, List<Parameter> parameters)
            implements Configurable<Reduction<Object>> {
        @Override
        public Reduction<Object> apply(Storage storage) {
            return kernel;
        }

        @Override
        public Threaded with(List<Parameter> others) {
            return new Threaded(kernel, others);
        }
    }

    /** Returns the threads that a variant of a machine with so many has. */
    static int threads(String variant, int all) {
        return variant.contains("threads:")
                ? Integer.parseInt(variant.replaceAll(".*:", ""))
                : variant.endsWith("-mt") ? all : 1;
    }

    /** A variant on more than four threads has their number as a parameter. */
    Simulation(Path home, long seed, Map<Setting, String> settings, Map<String, Traits> variants, Machine machine) {
        this.machine = machine;
        this.variants = List.copyOf(variants.keySet());
        this.random = new Random(seed);
        TestBackend backend = new TestBackend().asPrimary();
        Reduction<Object> kernel = (a, i, b, j, n) -> {
            if (starved) {
                throw new OutOfMemoryError("planted");
            }
            return DOT.reduce(a, i, b, j, n);
        };
        variants.forEach((name, traits) -> {
            if (traits.threads() > 4) {
                backend.add(
                        FamiliesF32.DOT,
                        new Variant<>(
                                name, traits, new Threaded(kernel, List.of(Parameter.threads(traits.threads())))));
            } else {
                backend.add(FamiliesF32.DOT, name, traits, kernel);
            }
        });
        EngineDependencies given = new EngineDependencies();
        given.backends.add(backend);
        given.listeners.add(events::add);
        Map<Setting, String> all = new HashMap<>(Map.of(
                Setting.HOME, home.toString(),
                Setting.BACKENDS, "opencl",
                Setting.PERSIST, "false",
                Setting.JMX, "false",
                Setting.DEVICE, "cpu",
                Setting.STARTUP_BUDGET, "0"));
        all.putAll(settings);
        runtime =
                new EngineRuntime(new Settings(new SettingSources(all, new Properties(), Map.of()), List.of()), given);
        ThermalState thermal = new ThermalState(
                runtime.settings().thermalPolicy,
                () -> new Pressure(pressure.apply(tick), Double.NaN, "simulated"),
                () -> Pressure.unknown("no GPU"));
        loop = new TuningLoop(runtime.context(), this, thermal, () -> {});
    }

    Simulation tune(int length) {
        loop.serve(tuning -> tuning.tune(bucket(length), Shape.vector(length)));
        firstChoice = selected(length);
        scratchRaces.clear();
        runtime.resetSnapshot();
        spent = 0;
        loop.serve(tuning -> {});
        return this;
    }

    /** Races a bucket afresh, as {@code himada tune} does. */
    void retune(int length) {
        loop.serve(tuning -> tuning.retune(bucket(length), Shape.vector(length), Effort.QUICK));
    }

    Bucket<Reduction<Object>> bucket(int length) {
        metered(length);
        return runtime.context().router().bucket(FamiliesF32.DOT, Storage.HEAP, Shape.vector(length));
    }

    private MeteredKernel<?> metered(int length) {
        return runtime.table().select(FamiliesF32.DOT, Storage.HEAP, 1, 1, length);
    }

    String selected(int length) {
        return bucket(length).choice().candidate().name();
    }

    String selected() {
        return selected(1000);
    }

    /** Returns the races of both kinds since the last {@link #tune}. */
    long races() {
        return scratchRaces.size() + runtime.snapshot().races();
    }

    Simulation run(int ticks) {
        for (int end = tick + ticks; tick < end; ) {
            program.apply(tick).forEach(this::call);
            tick++;
            loop.tick();
            while (loop.work()) {}
        }
        runtime.context().exporters().close();
        return this;
    }

    /** Makes the calls that take this share of a second on the best variant, and times those that the engine would. */
    private void call(int length, double share) {
        double best =
                variants.stream().mapToDouble(name -> truth(name, length)).min().orElseThrow();
        double calls = share * SECOND / best;
        clairvoyant += calls * best;
        frozen += firstChoice == null ? 0 : calls * truth(firstChoice, length);
        while (calls > 0) {
            MeteredKernel<?> metered = metered(length);
            String variant = metered.subject.variant();
            actual += Math.min(calls, metered.period()) * truth(variant, length);
            if (random.nextDouble() * metered.period() < calls) {
                if (counting) {
                    metered.begin();
                }
                metered.misfits.addAndGet(misfit.test(variant, tick) ? metered.period() : 0);
                metered.record(sample(variant, length), 1, 1, length);
            }
            calls -= metered.period();
        }
    }

    List<String> reasons(String kind) {
        return events.stream()
                .map(AdaptationEvent::reason)
                .filter(reason -> reason.startsWith(kind + "("))
                .toList();
    }

    private double truth(String variant, long length) {
        return (variants.contains(Variant.plainName(variant)) ? machine.nanos(variant, tick) : 20_000)
                * MeteredKernel.units(length)
                / MeteredKernel.units(1000);
    }

    /** One sample in fifty meets a pause. */
    private double sample(String variant, long length) {
        return truth(variant, length)
                * Math.exp(noise * random.nextGaussian())
                * (random.nextInt(50) == 0 && !counting ? 20 : 1);
    }

    @Override
    public void check(Candidate<?> candidate, Runnable checkpoint) {
        candidate.check(checkpoint);
    }

    @Override
    public <K> void prepare(Bucket<K> bucket, List<Candidate<K>> field, Runnable checkpoint) {
        for (Candidate<K> candidate : field) {
            candidate.check(checkpoint);
            if (candidate.state() == VariantState.COMPILING) {
                warmUps++;
                candidate.warmedUp(!compilerBusy);
            }
        }
    }

    @Override
    public <K> ScratchRace.Result race(
            Bucket<K> bucket, Shape shape, List<Candidate<K>> field, Effort effort, int tries, Runnable checkpoint) {
        if (bucket.family == FamiliesF32.DOT) {
            prepare(bucket, field, checkpoint);
        }
        scratchRaces.add(bucket.key() + " " + shape.n());
        spent += raceNanos;
        Map<String, Timing> timings = new HashMap<>();
        for (Candidate<K> candidate : field) {
            String name = candidate.name();
            if (estimates.containsKey(name)) {
                timings.put(name, new Timing(estimates.get(name), 0, true));
            } else if (candidate.ready() || bucket.family != FamiliesF32.DOT) {
                timings.put(
                        name,
                        Timing.of(DoubleStream.generate(() -> sample(name, shape.n()))
                                .limit(15)
                                .boxed()
                                .toList()));
            }
        }
        timedOnScratch.addAll(timings.keySet());
        return new ScratchRace.Result(timings, extrapolating, loaded.test(tick));
    }

    @Override
    public double cores() {
        return cores;
    }

    @Override
    public long ageNanos() {
        return tick * SECOND;
    }

    @Override
    public long spentNanos() {
        return spent;
    }

    @Override
    public long scratchNanos() {
        return spent;
    }

    @Override
    public Load load() {
        double busy = program.apply(tick - 1).values().stream()
                .mapToDouble(share -> share)
                .sum();
        return new Load(loaded.test(tick - 1), !loaded.test(tick - 1) && busy < 0.3);
    }

    @Override
    public void skipLoad() {}
}
