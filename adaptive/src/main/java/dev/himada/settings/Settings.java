package dev.himada.settings;

import dev.himada.ThermalPolicy;
import dev.himada.internal.Backend;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The checked settings of one engine. {@link dev.himada.EngineBuilder} says what each means. */
public final class Settings {

    public final Path home;
    public final Duration interval;
    public final int threads;
    public final boolean deterministic;
    public final long scratchBytes;
    public final double budget;
    public final Duration startupBudget;
    public final boolean awaitStartup;
    public final boolean nativeOnMapped;
    public final boolean persist;
    public final int logArchives;
    public final @Nullable Path telemetry;
    public final boolean jmx;
    public final @Nullable Path profile;
    public final boolean frozen;
    public final ThermalPolicy thermalPolicy;

    /** In degrees Celsius, or NaN for the sensor's own. */
    public final double thermalLimit;

    public final double maxSlowdown;
    public final DeviceChoice device;
    public final long deviceMemory;
    public final @Nullable String cublas;
    public final double driftThreshold;
    public final int driftSamples;
    public final int driftObservations;

    /** The pinned variant, or the start of its name, by family. */
    public final Map<String, String> pins;

    /** The settings that only a back end can judge, by the last word of their names. */
    public final Map<String, String> backendOptions;

    private final List<String> backends;
    private final BackendNames backendNames;

    /** Reads every setting, so that a bad one fails now. */
    public Settings(SettingSources sources, List<Backend> extraBackends) {
        backendNames = new BackendNames(extraBackends);
        int processors = Runtime.getRuntime().availableProcessors();
        Path found = home(sources);
        home = found != null ? found : Path.of(".himada").toAbsolutePath();
        interval = sources.duration(Setting.INTERVAL, Duration.ofSeconds(1), Duration.ofMillis(1));
        threads = Math.min(processors, sources.integer(Setting.THREADS, processors, 1, Integer.MAX_VALUE));
        deterministic = sources.flag(Setting.DETERMINISTIC, false);
        scratchBytes = Math.min(
                sources.bytes(Setting.SCRATCH, 256L << 20, 64L << 10),
                Runtime.getRuntime().maxMemory() / 8);
        budget = sources.number(Setting.BUDGET, 0.005, 0);
        if (budget > 1) {
            throw sources.bad(Setting.BUDGET, "a share of one core from 0 to 1, such as 0.005");
        }
        startupBudget = sources.duration(Setting.STARTUP_BUDGET, Duration.ofSeconds(3), Duration.ZERO);
        awaitStartup = sources.flag(Setting.STARTUP_WAIT, false);
        nativeOnMapped = sources.flag(Setting.MAPPED_NATIVE, true);
        persist = sources.flag(Setting.PERSIST, found != null);
        logArchives = sources.integer(Setting.LOG_ARCHIVES, 20, 0, 100_000);
        telemetry = sources.path(Setting.TELEMETRY_OUT);
        if (telemetry != null && Files.exists(telemetry) && !Files.isRegularFile(telemetry)) {
            throw sources.bad(Setting.TELEMETRY_OUT, "the name of a regular file");
        }
        jmx = sources.flag(Setting.JMX, true);
        profile = sources.path(Setting.PROFILE);
        if (profile != null && !Files.isRegularFile(profile)) {
            throw sources.bad(Setting.PROFILE, "a file, such as one written by 'himada profile export'");
        }
        frozen = sources.flag(Setting.FROZEN, false);
        thermalPolicy = sources.choice(Setting.THERMAL_POLICY, ThermalPolicy.BALANCED, ThermalPolicy.values());
        thermalLimit = sources.text(Setting.THERMAL_LIMIT) == null
                ? Double.NaN
                : sources.integer(Setting.THERMAL_LIMIT, 0, 60, 125);
        maxSlowdown = sources.number(Setting.THERMAL_SLOWDOWN, 2.5, 1);
        driftThreshold = sources.number(Setting.DRIFT_THRESHOLD, 0.05, 0.001);
        driftSamples = sources.integer(Setting.DRIFT_SAMPLES, 8, 3, 1000);
        driftObservations = sources.integer(Setting.DRIFT_OBSERVATIONS, 10_000, 1, Integer.MAX_VALUE);
        String blas = sources.text(Setting.BLAS);
        backendOptions = blas == null ? Map.of() : Map.of("blas", blas);
        device = DeviceChoice.of(sources);
        deviceMemory = sources.bytes(Setting.DEVICE_MEMORY, Long.MAX_VALUE, 64L << 10);
        cublas = sources.text(Setting.CUBLAS);
        pins = pins(sources);
        backends = sources.list(Setting.BACKENDS);
        for (String backend : backends) {
            if (!backendNames.contains(backend)) {
                String hint = DeviceChoice.isOtherApi(backend) ? "; " + DeviceChoice.USE_OPENCL : "";
                throw sources.bad(Setting.BACKENDS, "a comma-separated list from " + backendNames + hint);
            }
        }
    }

    /** Returns whether the user lets every back end compete. */
    public boolean allowsAll() {
        return backends.isEmpty();
    }

    /** Returns whether the user lets this back end compete. */
    public boolean allows(String backend) {
        return allowsAll() || backends.contains(backend);
    }

    private static @Nullable Path home(SettingSources sources) {
        Path home = sources.path(Setting.HOME);
        if (home != null) {
            return home;
        }
        String parent = sources.variable("HWDNA_HOME");
        if (parent == null) {
            parent = sources.property("user.home");
        }
        // The JVM gives "?" for a user with no home.
        return parent == null || parent.equals("?")
                ? null
                : Path.of(parent, ".himada").toAbsolutePath();
    }

    private static Map<String, String> pins(SettingSources sources) {
        Map<String, String> pins = new HashMap<>();
        for (String pin : sources.list(Setting.PIN)) {
            String[] sides = pin.split("=", -1);
            if (sides.length != 2 || sides[0].isBlank() || sides[1].isBlank()) {
                throw sources.bad(Setting.PIN, "a comma-separated list of FAMILY=VARIANT, such as dot.f32=scalar");
            }
            pins.put(sides[0].strip(), sides[1].strip());
        }
        return Map.copyOf(pins);
    }

    /** Checks the pins against the families, the back ends and the user's own variants. */
    public void checkPins(List<String> families, Set<String> ownVariants) {
        for (Map.Entry<String, String> pin : pins.entrySet()) {
            // The family of a formula is made when that first runs.
            if (!families.contains(pin.getKey()) && !pin.getKey().matches("formula-[a-z0-9-]+[.]f(32|64)")) {
                throw new IllegalArgumentException(Setting.PIN.property() + " names the family '" + pin.getKey()
                        + "' but must name one of " + String.join(", ", families));
            }
            if (!ownVariants.contains(pin.getValue()) && !backendNames.contains(BackendNames.of(pin.getValue()))) {
                throw new IllegalArgumentException(Setting.PIN.property() + " names the variant '" + pin.getValue()
                        + "' but a variant's name starts with one of " + backendNames);
            }
        }
    }
}
