package dev.himada.engine;

import dev.himada.ThermalPolicy;
import dev.himada.policy.HeatGate;
import dev.himada.thermal.Pressure;
import java.util.function.Supplier;

/** The latest pressure, and whether the policy counts it as hot. */
final class Climate {
    private final Supplier<Pressure> thermometer;
    private final HeatGate gate;
    private Pressure pressure = Pressure.unknown("not read yet");

    Climate(ThermalPolicy policy, Supplier<Pressure> thermometer) {
        this.thermometer = thermometer;
        this.gate = new HeatGate(policy);
    }

    /** Reads the thermometer. Returns whether {@link #hot} changed. */
    boolean update() {
        pressure = thermometer.get();
        return gate.update(pressure.level());
    }

    boolean hot() {
        return gate.hot();
    }

    Pressure pressure() {
        return pressure;
    }
}
