package dev.himada;

import dev.himada.engine.EngineDependencies;
import dev.himada.engine.EngineRuntime;
import dev.himada.settings.Setting;
import dev.himada.settings.SettingSources;
import dev.himada.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * The settings of an engine. Each is also a system property and an environment variable, such as {@code himada.home}
 * and {@code HIMADA_HOME}, which apply in that order when the builder leaves it unset. A bad value fails at {@link
 * #start}.
 */
public final class EngineBuilder {
    private final Map<Setting, String> values = new EnumMap<>(Setting.class);
    private final EngineDependencies dependencies = new EngineDependencies();

    EngineBuilder() {}

    /** Sets {@code himada.home}, the folder of the log and the profiles. The default is {@code ~/.himada}. */
    public EngineBuilder home(Path home) {
        return set(Setting.HOME, home);
    }

    /** Sets {@code himada.interval}, the time between the ticks of the adaptation thread. The default is 1 s. */
    public EngineBuilder interval(Duration interval) {
        return set(Setting.INTERVAL, interval);
    }

    /** Sets {@code himada.threads}, the most threads that work on one call. The default is every processor. */
    public EngineBuilder threads(int threads) {
        return set(Setting.THREADS, threads);
    }

    /**
     * Runs the parts of large calls on an executor, in place of the engine's own threads. The caller works too, and
     * finishes alone if the executor is busy or refuses. The engine does not shut it down.
     */
    public EngineBuilder executor(Executor executor) {
        dependencies.executor = Objects.requireNonNull(executor, "executor");
        return this;
    }

    /**
     * Sets {@code himada.deterministic}: whether the same input must give the same bits on every run, thread count,
     * storage kind, machine and release. The engine then tunes among the variants that do.
     */
    public EngineBuilder deterministic(boolean deterministic) {
        return set(Setting.DETERMINISTIC, deterministic);
    }

    /** Adds a variant of your own to a built-in family. It is verified, raced and logged like the others. */
    public EngineBuilder variant(FloatVariant variant) {
        dependencies.variants.add(variant.custom);
        return this;
    }

    /** Adds a variant of your own to a built-in family. It is verified, raced and logged like the others. */
    public EngineBuilder variant(DoubleVariant variant) {
        dependencies.variants.add(variant.custom);
        return this;
    }

    /** Declares a family of your own, so that it can be pinned or tuned by name before its first call. */
    public EngineBuilder family(CustomFamily<?> family) {
        dependencies.families.add(family.code);
        return this;
    }

    /** Sets {@code himada.backends}, the back ends that may be used. Scalar always stays, as the last resort. */
    public EngineBuilder backends(String... names) {
        return set(Setting.BACKENDS, String.join(",", names));
    }

    /** Sets {@code himada.blas}, the name or path of a CBLAS library. By default the usual ones are looked for. */
    public EngineBuilder blas(String library) {
        return set(Setting.BLAS, library);
    }

    /**
     * Sets {@code himada.device}. The default, {@code auto}, tries CUDA and then OpenCL once a call is large enough to
     * pay for a GPU, and {@code cpu} never does. {@code cuda} or {@code opencl}, with an optional index as in {@code
     * cuda:1}, starts that device at once, and {@link #start} fails with the reason if it cannot.
     */
    public EngineBuilder device(String device) {
        return set(Setting.DEVICE, device);
    }

    /** Sets {@code himada.device.memory}, the most bytes that the engine may take on its device. The default is all. */
    public EngineBuilder deviceMemory(long bytes) {
        return set(Setting.DEVICE_MEMORY, bytes);
    }

    /** Sets {@code himada.cublas}: the name or path of cuBLAS, or {@code off}. By default it is used if installed. */
    public EngineBuilder cublas(String library) {
        return set(Setting.CUBLAS, library);
    }

    /**
     * Adds to {@code himada.pin}: the family runs this variant unless it is quarantined or deterministic mode rules it
     * out. The start of a name, such as {@code native}, stands for the fastest variant that has it.
     */
    public EngineBuilder pin(String family, String variant) {
        String earlier = values.get(Setting.PIN);
        return set(Setting.PIN, (earlier == null ? "" : earlier + ",") + family + "=" + variant);
    }

    /**
     * Sets {@code himada.scratch}, the most memory that the tuner's data may take. The default is 256 MB. An eighth of
     * the heap limit applies if that is less.
     */
    public EngineBuilder scratchBytes(long bytes) {
        return set(Setting.SCRATCH, bytes);
    }

    /**
     * Sets {@code himada.budget}, the share of one core that background tuning may take, from 0 to 1. The default is
     * 0.005. In an engine's first minute the share is twelve times as large.
     */
    public EngineBuilder budget(double share) {
        return set(Setting.BUDGET, share);
    }

    /** Sets {@code himada.startup.budget}, the most time for tuning the core families at the start. The default is 3 s. */
    public EngineBuilder startupBudget(Duration budget) {
        return set(Setting.STARTUP_BUDGET, budget);
    }

    /** Sets {@code himada.startup.wait}: whether {@link #start} blocks until that tuning is done. By default not. */
    public EngineBuilder awaitStartup(boolean wait) {
        return set(Setting.STARTUP_WAIT, wait);
    }

    /**
     * Sets {@code himada.mapped.native}: whether native code may read mapped files, as it does by default. To
     * survive a fault in such a file, it installs a handler for SIGBUS.
     */
    public EngineBuilder nativeOnMapped(boolean allowed) {
        return set(Setting.MAPPED_NATIVE, allowed);
    }

    /** Sets {@code himada.persist}: whether the log and the profile are written, as they are by default. */
    public EngineBuilder persist(boolean persist) {
        return set(Setting.PERSIST, persist);
    }

    /** Sets {@code himada.log.archives}, the number of full logs that are kept. The default is 20. */
    public EngineBuilder logArchives(int count) {
        return set(Setting.LOG_ARCHIVES, count);
    }

    /** Sets {@code himada.telemetry.out}, a file that gets the {@link Snapshot} as JSON at close or else at exit. */
    public EngineBuilder telemetryOut(Path file) {
        return set(Setting.TELEMETRY_OUT, file);
    }

    /** Sets {@code himada.jmx}: whether the engine registers an {@link EngineMXBean}, as it does by default. */
    public EngineBuilder jmx(boolean register) {
        return set(Setting.JMX, register);
    }

    /** Sets {@code himada.profile}, a shipped profile to start from. It is only ever read. */
    public EngineBuilder profile(Path file) {
        return set(Setting.PROFILE, file);
    }

    /**
     * Sets {@code himada.frozen}: whether the engine takes its timings from the profile alone and never races. Variants
     * are still verified before they get calls, and heat still applies.
     */
    public EngineBuilder frozen(boolean frozen) {
        return set(Setting.FROZEN, frozen);
    }

    /** Sets {@code himada.thermal.policy}. The default is {@link ThermalPolicy#BALANCED}. */
    public EngineBuilder thermalPolicy(ThermalPolicy policy) {
        return set(Setting.THERMAL_POLICY, policy);
    }

    /**
     * Sets {@code himada.thermal.limit}: the temperature at which the processor throttles, from 60 to 125 °C. By default
     * the engine reads it from the system, or assumes 100 °C.
     */
    public EngineBuilder thermalLimit(int celsius) {
        return set(Setting.THERMAL_LIMIT, celsius);
    }

    /** Sets {@code himada.thermal.slowdown}: how many times slower a cooler variant may be. The default is 2.5. */
    public EngineBuilder maxSlowdown(double factor) {
        return set(Setting.THERMAL_SLOWDOWN, factor);
    }

    /** Sets {@code himada.drift.threshold}, the slowdown at which a bucket is measured again. The default is 0.05. */
    public EngineBuilder driftThreshold(double fraction) {
        return set(Setting.DRIFT_THRESHOLD, fraction);
    }

    /** Sets {@code himada.drift.samples}, the fewest timed calls that drift is judged on. The default is 8. */
    public EngineBuilder driftSamples(int count) {
        return set(Setting.DRIFT_SAMPLES, count);
    }

    /** Sets {@code himada.drift.observations}, the timed calls after which a bucket is measured anyway: 10,000. */
    public EngineBuilder driftObservations(int count) {
        return set(Setting.DRIFT_OBSERVATIONS, count);
    }

    /** Adds a listener that hears every event from the first. See {@link AdaptiveEngine#addListener}. */
    public EngineBuilder listener(Consumer<? super AdaptationEvent> listener) {
        dependencies.listeners.add(Objects.requireNonNull(listener, "listener"));
        return this;
    }

    /**
     * Starts an engine.
     *
     * @throws IllegalArgumentException if a setting has a bad value, naming it and what is allowed
     */
    public AdaptiveEngine start() {
        return new AdaptiveEngine(startCore(false), false);
    }

    EngineRuntime startCore(boolean shared) {
        dependencies.shared = shared;
        SettingSources sources = new SettingSources(values, System.getProperties(), System.getenv());
        return EngineRuntime.start(new Settings(sources, dependencies.backends), dependencies);
    }

    private EngineBuilder set(Setting setting, Object value) {
        values.put(setting, value.toString());
        return this;
    }
}
