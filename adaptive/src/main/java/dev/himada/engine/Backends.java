package dev.himada.engine;

import dev.himada.BackendStatus;
import dev.himada.settings.Settings;
import dev.himada.spi.Backend;
import dev.himada.spi.UnavailableException;
import dev.himada.spi.device.Accelerator;
import dev.himada.store.Fingerprint;
import dev.himada.store.Machine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The back ends of one engine. Scalar opens at once; the others take long enough to be left until they are needed. */
final class Backends {
    private static final String SCALAR = "scalar";

    private final Settings settings;
    private final @Nullable UnaryOperator<Backend.Library> decorator;
    private final List<Backend> others = new ArrayList<>();
    private final List<BackendStatus> statuses = new CopyOnWriteArrayList<>();
    private final Map<String, String> versions = new HashMap<>();
    private volatile List<Backend.Library> libraries = List.of();

    /** Starting a GPU takes seconds, for which no caller that only wants a native kernel may wait. */
    private final Object deviceLock = new Object();

    private final Supplier<DeviceProbe.Outcome> probe;
    private volatile DeviceProbe.@Nullable Outcome device;
    private volatile boolean closed;

    Backends(Settings settings, EngineDependencies parts, Supplier<DeviceProbe.Outcome> probe) {
        this.probe = probe;
        this.decorator = parts.decorator;
        this.settings = settings;
        for (Backend backend : ServiceLoader.load(Backend.class, Backends.class.getClassLoader())) {
            if (backend.name().equals(SCALAR)) {
                open(backend);
            } else {
                others.add(backend);
            }
        }
        others.addAll(parts.backends);
        if (libraries.isEmpty()) {
            throw new IllegalStateException("the scalar back end is missing: put himada-kernels-scalar on the class "
                    + "path or module path, and merge META-INF/services if the jars are shaded");
        }
    }

    /** Returns the back ends that are open so far, scalar first. */
    List<Backend.Library> libraries() {
        return libraries;
    }

    /** Opens the other CPU back ends, or waits for the thread that is doing so, and returns how each fared. */
    synchronized List<BackendStatus> openCpu() {
        while (!others.isEmpty()) {
            Backend backend = others.removeFirst();
            if (settings.allows(backend.name())) {
                open(backend);
            } else {
                statuses.add(new Probed(backend.name(), false, "left out by himada.backends", "add it to that list"));
            }
        }
        return List.copyOf(statuses);
    }

    /** Opens every back end, a GPU too, and returns how each fared. */
    List<BackendStatus> openAll() {
        return Stream.concat(openCpu().stream(), openDevice().statuses().stream())
                .toList();
    }

    /** Returns how the back ends that have been tried so far fared, without waiting for any. */
    List<BackendStatus> tried() {
        DeviceProbe.Outcome outcome = device;
        return Stream.concat(statuses.stream(), outcome == null ? Stream.of() : outcome.statuses().stream())
                .toList();
    }

    /** Looks for a GPU, once. */
    DeviceProbe.Outcome openDevice() {
        synchronized (deviceLock) {
            DeviceProbe.Outcome outcome = device;
            if (outcome == null) {
                outcome = closed ? new DeviceProbe.Outcome("", null, List.of()) : probe.get();
                if (outcome.accelerator() != null) {
                    add(outcome.backend(), outcome.accelerator());
                }
                device = outcome;
            }
            return outcome;
        }
    }

    boolean deviceProbed() {
        return device != null;
    }

    /** Returns the GPU, if one has been started. */
    @Nullable
    Accelerator accelerator() {
        DeviceProbe.Outcome outcome = device;
        return outcome == null ? null : outcome.accelerator();
    }

    void close() {
        synchronized (deviceLock) {
            closed = true;
        }
        for (Backend.Library library : libraries) {
            library.close();
        }
    }

    /** Returns what this engine's timings depend on. */
    Fingerprint fingerprint() {
        Map<String, String> machine = Machine.describe();
        machine.put("threads", Integer.toString(settings.threads));
        machine.put("mode", settings.deterministic ? "deterministic" : "fast");
        synchronized (this) {
            openCpu();
            return new Fingerprint(machine, versions);
        }
    }

    private void open(Backend backend) {
        try {
            backend.configure(settings.backendOptions);
            Backend.Library library = add(backend.name(), backend.open());
            statuses.add(new Probed(backend.name(), true, library.description(), ""));
        } catch (UnavailableException e) {
            unavailable(backend, String.valueOf(e.getMessage()), e.remedy());
        } catch (RuntimeException | LinkageError e) {
            unavailable(backend, e.toString(), "check that all of Himada's jars and their dependencies are present");
        }
    }

    private synchronized Backend.Library add(String name, Backend.Library opened) {
        Backend.Library library = decorator == null ? opened : decorator.apply(opened);
        List<Backend.Library> more = new ArrayList<>(libraries);
        more.add(library);
        versions.put(name, library.version());
        libraries = List.copyOf(more);
        return library;
    }

    private void unavailable(Backend backend, String reason, String remedy) {
        statuses.add(new Probed(backend.name(), false, reason, remedy));
        Log.debug("The " + backend.name() + " back end is not available: " + reason + ". Remedy: " + remedy);
    }
}
