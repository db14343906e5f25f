package dev.himada.engine;

import dev.himada.BackendStatus;
import dev.himada.settings.Settings;
import dev.himada.spi.Backend;
import dev.himada.spi.UnavailableException;
import dev.himada.store.Fingerprint;
import dev.himada.store.Machine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The back ends of one engine. Scalar opens at once; the others take long enough to be left until they are needed. */
final class Backends {
    private static final String SCALAR = "scalar";

    private final Settings settings;
    private final @Nullable UnaryOperator<Backend.Library> decorator;
    private final List<Backend> others = new ArrayList<>();
    private final List<BackendStatus> statuses = new ArrayList<>();
    private final Map<String, String> versions = new HashMap<>();
    private volatile List<Backend.Library> libraries = List.of();

    Backends(Settings settings, Parts parts) {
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

    /** Opens the rest, or waits for the thread that is doing so, and returns how each fared. */
    synchronized List<BackendStatus> openAll() {
        while (!others.isEmpty()) {
            Backend backend = others.removeFirst();
            if (settings.allows(backend.name())) {
                open(backend);
            } else {
                statuses.add(
                        new BackendStatus(backend.name(), false, "left out by himada.backends", "add it to that list"));
            }
        }
        return List.copyOf(statuses);
    }

    void close() {
        for (Backend.Library library : libraries) {
            library.close();
        }
    }

    /** Returns what this engine's timings depend on. */
    Fingerprint fingerprint() {
        Map<String, String> machine = Machine.describe();
        machine.put("threads", Integer.toString(settings.threads));
        machine.put("mode", settings.deterministic ? "deterministic" : "fast");
        openAll();
        return new Fingerprint(machine, versions);
    }

    private void open(Backend backend) {
        try {
            backend.configure(settings.backendOptions);
            Backend.Library library = decorator == null ? backend.open() : decorator.apply(backend.open());
            List<Backend.Library> more = new ArrayList<>(libraries);
            more.add(library);
            libraries = List.copyOf(more);
            versions.put(backend.name(), library.version());
            statuses.add(new BackendStatus(backend.name(), true, library.description(), ""));
        } catch (UnavailableException e) {
            unavailable(backend, String.valueOf(e.getMessage()), e.remedy());
        } catch (RuntimeException | LinkageError e) {
            unavailable(backend, e.toString(), "check that all of Himada's jars and their dependencies are present");
        }
    }

    private void unavailable(Backend backend, String reason, String remedy) {
        statuses.add(new BackendStatus(backend.name(), false, reason, remedy));
        Log.debug("The " + backend.name() + " back end is not available: " + reason + ". Remedy: " + remedy);
    }
}
