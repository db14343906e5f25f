package dev.himada.settings;

import dev.himada.internal.Backend;
import dev.himada.internal.Variant;
import dev.himada.ops.device.DeviceBackend;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The names that settings may give to back ends. Those that are installed are looked up only for an unusual name. */
public final class BackendNames {
    // One configuration serves machines with different jars, so Himada's own names are accepted even if not installed.
    private static final List<String> OWN_CPU = List.of("scalar", "vector", "native", "blas");
    private static final List<String> OWN_DEVICES = List.of("cuda", "opencl");

    private final List<Backend> extra;

    /** Also accepts the names of back ends that are not installed. */
    public BackendNames(List<Backend> extra) {
        this.extra = extra;
    }

    /** Returns the name of the back end that a variant's name starts with. */
    public static String of(String variant) {
        int end = variant.indexOf('-');
        return Variant.plainName(end < 0 ? variant : variant.substring(0, end));
    }

    /** Returns whether a name is that of a GPU back end. */
    public static boolean isDevice(String name) {
        return OWN_DEVICES.contains(name)
                || (!name.isEmpty() && !OWN_CPU.contains(name) && Devices.NAMES.contains(name));
    }

    boolean contains(String name) {
        return OWN_CPU.contains(name) || OWN_DEVICES.contains(name) || all().contains(name);
    }

    private Set<String> all() {
        Set<String> names = new LinkedHashSet<>(OWN_CPU);
        names.addAll(OWN_DEVICES);
        names.addAll(Devices.NAMES);
        extra.forEach(backend -> names.add(backend.name()));
        InstalledBackends.cpu().forEachRemaining(backend -> names.add(backend.name()));
        return names;
    }

    @Override
    public String toString() {
        return String.join(", ", all());
    }

    private static final class Devices {
        static final List<String> NAMES =
                InstalledBackends.devices().stream().map(DeviceBackend::name).toList();
    }
}
