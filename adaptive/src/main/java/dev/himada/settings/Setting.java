package dev.himada.settings;

import java.util.Locale;

/** The names of the settings. */
public enum Setting {
    HOME,
    INTERVAL,
    THREADS,
    DETERMINISTIC,
    BACKENDS,
    BLAS,
    DEVICE,
    DEVICE_MEMORY,
    CUBLAS,
    PIN,
    SCRATCH,
    BUDGET,
    STARTUP_BUDGET,
    STARTUP_WAIT,
    MAPPED_NATIVE,
    PERSIST,
    LOG_ARCHIVES,
    TELEMETRY_OUT,
    JMX,
    PROFILE,
    FROZEN,
    THERMAL_POLICY,
    THERMAL_LIMIT,
    THERMAL_SLOWDOWN,
    DRIFT_THRESHOLD,
    DRIFT_SAMPLES,
    DRIFT_OBSERVATIONS;

    /** Returns the system property, such as {@code himada.startup.budget}. */
    public String property() {
        return "himada." + name().toLowerCase(Locale.ROOT).replace('_', '.');
    }

    /** Returns the environment variable, such as {@code HIMADA_STARTUP_BUDGET}. */
    public String variable() {
        return "HIMADA_" + name();
    }
}
