package dev.himada.thermal;

import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import oshi.SystemInfo;
import oshi.hardware.Sensors;

/** The processor's temperature through OSHI, with the limit and the throttle counts that only Linux's sysfs gives. */
public final class CpuSensor implements Sensor {
    private static final String SLF4J_VERBOSITY = "slf4j.internal.verbosity";

    private final @Nullable Sysfs sysfs = System.getProperty("os.name", "").startsWith("Linux")
            ? new Sysfs(Path.of(System.getProperty("oshi.util.sys.path", "/sys")))
            : null;
    private @Nullable Sensors sensors;
    private double limit = Double.NaN;

    @Override
    public Reading read() {
        // Most virtual machines have no sensor, and are spared OSHI's start.
        if (sensors == null && (sysfs == null || sysfs.hasSensor())) {
            sensors = startOshi();
            limit = sysfs == null ? Double.NaN : sysfs.limit();
        }
        return new Reading(
                sensors == null ? Double.NaN : sensors.getCpuTemperature(),
                limit,
                sysfs == null ? 0 : sysfs.throttles());
    }

    /** OSHI logs through SLF4J, which complains on standard error if it starts without a provider. */
    private static synchronized Sensors startOshi() {
        if (System.getProperty(SLF4J_VERBOSITY) == null) {
            System.setProperty(SLF4J_VERBOSITY, "ERROR");
            try {
                Objects.requireNonNull(LoggerFactory.getILoggerFactory());
            } finally {
                System.clearProperty(SLF4J_VERBOSITY);
            }
        }
        return new SystemInfo().getHardware().getSensors();
    }
}
