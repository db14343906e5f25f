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

    private final @Nullable Sysfs sysfs;

    /** On Windows, each reading costs two WMI queries. */
    private final Sensor withoutSysfs = new BackOffSensor(() -> Reading.of(readOshi()), System::nanoTime);

    private boolean found;
    private @Nullable Path dieSensor;
    private @Nullable Sensors sensors;
    private double limit = Double.NaN;

    /** Makes the sensor of this machine. */
    public CpuSensor() {
        this(
                System.getProperty("os.name", "").startsWith("Linux")
                        ? new Sysfs(Path.of(System.getProperty("oshi.util.sys.path", "/sys")))
                        : null);
    }

    CpuSensor(@Nullable Sysfs sysfs) {
        this.sysfs = sysfs;
    }

    @Override
    public Reading read() {
        if (sysfs == null) {
            return withoutSysfs.read();
        }
        // Most virtual machines have no sensor, and are spared OSHI's start.
        if (!found && sysfs.hasSensor()) {
            found = true;
            limit = sysfs.limit();
            dieSensor = sysfs.dieSensor().orElse(null);
        }
        double celsius = dieSensor != null ? Sysfs.celsius(dieSensor) : found ? readOshi() : Double.NaN;
        return new Reading(celsius, limit, sysfs.throttles());
    }

    private double readOshi() {
        if (sensors == null) {
            sensors = startOshi();
        }
        return sensors.getCpuTemperature();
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
