package dev.himada;

import dev.himada.engine.Core;
import dev.himada.engine.Parts;
import dev.himada.settings.Setting;
import dev.himada.settings.Settings;
import dev.himada.settings.Sources;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;

/**
 * The settings of an engine. Each is also a system property and an environment variable, such as {@code himada.home}
 * and {@code HIMADA_HOME}, which apply in that order when the builder leaves it unset. A bad value fails at {@link
 * #start}.
 */
public final class EngineBuilder {
    private final Map<Setting, String> values = new EnumMap<>(Setting.class);
    private final Parts parts = new Parts();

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

    /** Sets {@code himada.backends}, the back ends that may be used. Scalar always stays, as the last resort. */
    public EngineBuilder backends(String... names) {
        return set(Setting.BACKENDS, String.join(",", names));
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

    /** Sets {@code himada.startup.budget}, the time for tuning the core families at the start. The default is 3 s. */
    public EngineBuilder startupBudget(Duration budget) {
        return set(Setting.STARTUP_BUDGET, budget);
    }

    /** Sets {@code himada.startup.wait}: whether {@link #start} blocks until that tuning is done. By default not. */
    public EngineBuilder awaitStartup(boolean wait) {
        return set(Setting.STARTUP_WAIT, wait);
    }

    /**
     * Sets {@code himada.mapped.native}: whether native code may read mapped files, as it does by default. A file that
     * is truncated while mapped throws in Java code but kills the JVM in native code.
     */
    public EngineBuilder nativeOnMapped(boolean allowed) {
        return set(Setting.MAPPED_NATIVE, allowed);
    }

    /**
     * Starts an engine.
     *
     * @throws IllegalArgumentException if a setting has a bad value, naming it and what is allowed
     */
    public AdaptiveEngine start() {
        return new AdaptiveEngine(startCore(), false);
    }

    Core startCore() {
        return Core.start(new Settings(new Sources(values, System.getProperties(), System.getenv())), parts);
    }

    /** Returns what tests may replace. */
    Parts parts() {
        return parts;
    }

    private EngineBuilder set(Setting setting, Object value) {
        values.put(setting, value.toString());
        return this;
    }
}
