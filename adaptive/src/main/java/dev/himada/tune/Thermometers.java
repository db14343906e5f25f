package dev.himada.tune;

import dev.himada.ThermalPolicy;
import dev.himada.ops.device.Accelerator;
import dev.himada.thermal.CpuSensor;
import dev.himada.thermal.Pressure;
import dev.himada.thermal.Sensor;
import dev.himada.thermal.Thermometer;
import dev.himada.trace.TemperatureEvent;
import dev.himada.trace.Tracing;
import org.jspecify.annotations.Nullable;

/** The thermometers of an engine's CPU and GPU. Each starts its thread when it is first read. */
final class Thermometers {
    private final TuningContext engine;
    private @Nullable Thermometer cpu;
    private @Nullable Thermometer device;

    Thermometers(TuningContext engine) {
        this.engine = engine;
    }

    Pressure readCpu() {
        if (engine.settings().thermalPolicy != ThermalPolicy.OFF) {
            if (cpu == null) {
                Sensor sensor = engine.sensor() != null ? engine.sensor() : new CpuSensor();
                cpu = new Thermometer(sensor.withLimit(engine.settings().thermalLimit));
            }
            engine.stats().pressure(traced("cpu", cpu.read()));
        }
        return engine.stats().pressure();
    }

    Pressure readDevice() {
        Accelerator gpu = engine.backends().accelerator();
        if (gpu == null || engine.settings().thermalPolicy == ThermalPolicy.OFF) {
            return Pressure.unknown("no GPU is watched");
        }
        if (device == null) {
            device = new Thermometer(() -> {
                Accelerator.Heat heat = gpu.heat();
                return new Sensor.Reading(heat.celsius(), heat.limit(), heat.throttles());
            });
        }
        Pressure read = traced(gpu.residence().name(), device.read());
        return new Pressure(read.level(), read.celsius(), gpu.residence().name() + " " + read.detail());
    }

    private static Pressure traced(String source, Pressure reading) {
        if (Tracing.recording()) {
            TemperatureEvent.emit(source, reading);
        }
        return reading;
    }

    void close() {
        if (cpu != null) {
            cpu.close();
        }
        if (device != null) {
            device.close();
        }
    }
}
