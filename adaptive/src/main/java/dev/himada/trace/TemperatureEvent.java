package dev.himada.trace;

import dev.himada.thermal.Pressure;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** One reading of a sensor that works. */
@Name("dev.himada.Temperature")
@Label("Temperature")
public final class TemperatureEvent extends HimadaEvent {
    @Label("Source")
    public String source = "";

    @Label("Celsius")
    public double celsius;

    @Label("Pressure")
    public int pressure;

    public static void emit(String source, Pressure reading) {
        if (reading.level().isPresent()) {
            TemperatureEvent event = new TemperatureEvent();
            event.source = source;
            event.celsius = reading.celsius();
            event.pressure = reading.level().getAsInt();
            event.commit();
        }
    }
}
