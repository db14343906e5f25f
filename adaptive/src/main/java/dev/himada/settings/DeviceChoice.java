package dev.himada.settings;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalInt;

/**
 * The value of {@code himada.device}.
 *
 * @param kind {@code auto}, {@code cpu} or a device back end
 */
public record DeviceChoice(String kind, OptionalInt index) {
    static final String USE_OPENCL = "AMD, Intel and Apple devices are reached through opencl";

    static DeviceChoice of(SettingSources sources) {
        String text =
                Objects.requireNonNullElse(sources.text(Setting.DEVICE), "auto").toLowerCase(Locale.ROOT);
        if (text.equals("auto") || text.equals("cpu")) {
            return new DeviceChoice(text, OptionalInt.empty());
        }
        String[] parts = text.split(":", 2);
        if (!(parts[0].equals("auto") || BackendNames.isDevice(parts[0]))
                || (parts.length == 2 && !parts[1].matches("[0-9]{1,4}"))) {
            throw sources.bad(
                    Setting.DEVICE,
                    "auto, cpu, cuda or opencl, each but cpu with an optional index as in cuda:1"
                            + (isOtherApi(parts[0]) ? "; " + USE_OPENCL : ""));
        }
        return new DeviceChoice(
                parts[0], parts.length == 2 ? OptionalInt.of(Integer.parseInt(parts[1])) : OptionalInt.empty());
    }

    /** Returns whether a name is that of a GPU interface for which there is no back end. */
    static boolean isOtherApi(String name) {
        return List.of("hip", "rocm", "webgpu", "metal", "vulkan").contains(name);
    }

    /** Returns whether the user has asked for a certain back end. */
    public boolean named() {
        return !kind.equals("auto") && !kind.equals("cpu");
    }

    public boolean allows(String backend) {
        return kind.equals("auto") || kind.equals(backend);
    }
}
