package dev.himada.backend;

import dev.himada.BackendStatus;
import dev.himada.internal.UnavailableException;
import dev.himada.internal.device.DeviceObserver;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.device.Accelerator;
import dev.himada.ops.device.DeviceBackend;
import dev.himada.settings.InstalledBackends;
import dev.himada.settings.Settings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts the first GPU that the settings allow and that passes its probe. */
public final class DeviceProbe {
    /** The GPU that started, if any did, with a status for each device back end that is installed. */
    public record Outcome(String backend, @Nullable Accelerator accelerator, List<BackendStatus> statuses) {}

    private DeviceProbe() {}

    public static List<DeviceBackend> installed() {
        return InstalledBackends.devices().stream()
                .sorted(Comparator.comparingInt(DeviceBackend::priority).reversed())
                .toList();
    }

    public static Outcome run(
            List<DeviceBackend> backends, Settings settings, Workers workers, DeviceObserver observer) {
        DeviceBackend.Request request = new DeviceBackend.Request(
                settings.device.named(),
                settings.device.index(),
                settings.deviceMemory,
                settings.cublas,
                workers,
                observer);
        List<BackendStatus> statuses = new ArrayList<>();
        Accelerator accelerator = null;
        String chosen = "";
        for (DeviceBackend backend : backends) {
            String name = backend.name();
            try {
                check(name, settings, chosen);
                accelerator = backend.open(request);
                chosen = name;
                statuses.add(new ProbeResult(name, true, accelerator.description(), ""));
            } catch (UnavailableException e) {
                statuses.add(new ProbeResult(name, false, String.valueOf(e.getMessage()), e.remedy()));
            } catch (RuntimeException | LinkageError e) {
                statuses.add(new ProbeResult(name, false, e.toString(), "check the driver's installation"));
            }
        }
        return new Outcome(chosen, accelerator, statuses);
    }

    private static void check(String name, Settings settings, String chosen) throws UnavailableException {
        if (!settings.allows(name)) {
            throw new UnavailableException("left out by himada.backends", "add it to that list");
        } else if (!settings.device.allows(name)) {
            throw new UnavailableException("left out by himada.device", "set that to auto or " + name);
        } else if (settings.deterministic) {
            throw new UnavailableException("deterministic mode runs on the CPU", "turn himada.deterministic off");
        } else if (!chosen.isEmpty()) {
            throw new UnavailableException(chosen + " is in use instead", "set himada.device=" + name);
        }
    }

    /** Fails unless the back end that the user named has started. */
    public static void require(Outcome outcome, String name) {
        if (outcome.accelerator == null) {
            throw new IllegalArgumentException("himada.device asks for " + name + ", but "
                    + outcome.statuses.stream()
                            .filter(status -> status.name().equals(name))
                            .map(status -> status.detail() + " (" + status.remedy() + ")")
                            .findAny()
                            .orElse("himada-kernels-gpu is not on the class path or module path"));
        }
    }
}
