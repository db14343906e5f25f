package dev.himada.tune;

import dev.himada.ThermalPolicy;
import dev.himada.observe.Cause;
import dev.himada.policy.HotProcessors;
import dev.himada.policy.ThermalHysteresis;
import dev.himada.thermal.Pressure;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The latest pressure of the CPU and of the GPU, and whether the policy counts each as hot. */
final class ThermalState {
    private final Zone cpu;
    private final Zone device;

    private static final class Zone {
        final Supplier<Pressure> thermometer;
        final ThermalHysteresis hysteresis;
        Pressure pressure = Pressure.unknown("not read yet");

        Zone(ThermalPolicy policy, Supplier<Pressure> thermometer) {
            this.thermometer = thermometer;
            this.hysteresis = new ThermalHysteresis(policy);
        }
    }

    ThermalState(ThermalPolicy policy, Supplier<Pressure> cpuThermometer, Supplier<Pressure> deviceThermometer) {
        this.cpu = new Zone(policy, cpuThermometer);
        this.device = new Zone(policy, deviceThermometer);
    }

    /** Reads the thermometers, and reports each of the two that has backed off or come back by a step. */
    void update(Consumer<Cause> onChange) {
        for (Zone zone : List.of(cpu, device)) {
            zone.pressure = zone.thermometer.get();
            int change = zone.hysteresis.update(zone.pressure.level());
            if (change != 0) {
                onChange.accept(Cause.heat(change > 0, zone.pressure));
            }
        }
    }

    boolean hot() {
        return cpu.hysteresis.hot() || device.hysteresis.hot();
    }

    HotProcessors heat() {
        return new HotProcessors(
                cpu.hysteresis.steps(), device.hysteresis.hot(), pressure().describe());
    }

    /** Returns the CPU's pressure, or the GPU's while only that is hot. */
    Pressure pressure() {
        return device.hysteresis.hot() && !cpu.hysteresis.hot() ? device.pressure : cpu.pressure;
    }
}
