package dev.himada;

/** What an engine does about heat. Pressure runs from 0, at 30 °C below the processor's limit, to 100 at the limit. */
public enum ThermalPolicy {
    /** Above pressure 50, takes the coolest variant that is within the maximum slowdown. The default. */
    BALANCED,
    /** Does the same, but only from pressure 90. */
    PERFORMANCE,
    /** Above pressure 50, takes the very coolest variant, however slow. */
    COOL,
    /** Ignores heat, and reads no sensor. */
    OFF
}
