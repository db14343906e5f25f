package dev.himada.kernels.gpu.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.himada.internal.UnavailableException;
import dev.himada.internal.memory.NativeCopies;
import dev.himada.kernels.gpu.driver.DriverLibrary;
import dev.himada.ops.device.Accelerator;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The sensor of one NVIDIA device. The library stays initialised, since a reading may be under way at any time. */
final class Nvml {
    private static final Accelerator.Heat NONE = new Accelerator.Heat(Double.NaN, Double.NaN, 0);
    private static final int SLOWDOWN_THRESHOLD = 1;

    /** Slowing by software and by hardware for heat. The other reasons are idleness, power and settings. */
    private static final long THERMAL_REASONS = 0x20 | 0x40;

    /** The structure of a reading: its version, which is 1 and its size, then the sensor and the temperature. */
    private static final int READING_VERSION = 1 << 24 | 3 * Integer.BYTES;

    private final String busId;
    private boolean opened;
    private @Nullable DriverLibrary library;
    private long device;
    private long throttles;

    /** NVML numbers devices otherwise than CUDA does, so they are matched by their place on the bus. */
    Nvml(String busId) {
        this.busId = busId;
    }

    synchronized Accelerator.Heat read() {
        if (!opened) {
            opened = true;
            open();
        }
        DriverLibrary nvml = library;
        if (nvml == null) {
            return NONE;
        }
        String reasons = nvml.has("nvmlDeviceGetCurrentClocksEventReasons")
                ? "nvmlDeviceGetCurrentClocksEventReasons"
                : "nvmlDeviceGetCurrentClocksThrottleReasons";
        // A query that fails leaves 0, which stands for unknown.
        if ((DriverLibrary.result(out -> nvml.call(reasons, device, out)) & THERMAL_REASONS) != 0) {
            throttles++;
        }
        long limit = DriverLibrary.result(
                out -> nvml.call("nvmlDeviceGetTemperatureThreshold", device, SLOWDOWN_THRESHOLD, out));
        return new Accelerator.Heat(celsius(nvml), limit == 0 ? Double.NaN : (double) limit, throttles);
    }

    private int celsius(DriverLibrary nvml) {
        if (!nvml.has("nvmlDeviceGetTemperatureV")) {
            return (int) DriverLibrary.result(out -> nvml.call("nvmlDeviceGetTemperature", device, 0, out));
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment reading = NativeCopies.of(arena, MemorySegment.ofArray(new int[] {READING_VERSION, 0, 0}));
            nvml.call("nvmlDeviceGetTemperatureV", device, reading);
            return reading.getAtIndex(JAVA_INT, 2);
        }
    }

    private void open() {
        try (Arena arena = Arena.ofConfined()) {
            DriverLibrary nvml =
                    DriverLibrary.load("libnvidia-ml.so.1", "nvml.dll").orElse(null);
            if (nvml != null && nvml.call("nvmlInit_v2") == 0) {
                device = DriverLibrary.result(
                        out -> nvml.call("nvmlDeviceGetHandleByPciBusId_v2", NativeCopies.of(arena, busId), out));
                library = device == 0 ? null : nvml;
            }
        } catch (UnavailableException e) {
            library = null;
        }
    }
}
