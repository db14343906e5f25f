package dev.himada.backend;

import dev.himada.BackendStatus;
import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.UnavailableException;
import dev.himada.internal.waiting.PollingLock;
import dev.himada.internal.waiting.Threads;
import dev.himada.log.Log;
import dev.himada.ops.device.Accelerator;
import dev.himada.settings.BackendNames;
import dev.himada.settings.InstalledBackends;
import dev.himada.settings.Settings;
import dev.himada.store.Fingerprint;
import dev.himada.store.Machine;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The back ends of one engine. Scalar opens at once, the {@linkplain Backend#primary primary} one when calls need speed,
 * and the others only when something asks for them.
 */
public final class Backends {

    private static final long POLL_NANOS = 3_000_000;

    private final Settings settings;
    private final @Nullable UnaryOperator<Backend.Library> decorator;
    private final Supplier<DeviceProbe.Outcome> probe;
    private final List<Backend> unopened = new CopyOnWriteArrayList<>();
    private final List<Backend> onDemand = new CopyOnWriteArrayList<>();
    private final List<Backend.Library> libraries = new CopyOnWriteArrayList<>();
    private final List<BackendStatus> statuses = new CopyOnWriteArrayList<>();
    private final Map<String, String> versions = new ConcurrentHashMap<>();
    private final PollingLock cpuLock = new PollingLock();

    /**
     * Guards starting a GPU and probing a BLAS. They can take seconds, and must not block a caller that opens the
     * native back end.
     */
    private final Object slowLock = new Object();

    private volatile DeviceProbe.@Nullable Outcome device;
    private volatile @Nullable Iterator<Backend> undiscovered;
    private volatile boolean primaryOpen;
    private volatile boolean closed;

    /**
     * Finds the back ends, and opens the scalar one.
     *
     * @param extra back ends to use as well as those that are installed
     * @param decorator wraps each back end as it opens
     */
    public Backends(
            Settings settings,
            List<Backend> extra,
            @Nullable UnaryOperator<Backend.Library> decorator,
            Supplier<DeviceProbe.Outcome> probe) {
        this.settings = settings;
        this.decorator = decorator;
        this.probe = probe;
        Iterator<Backend> installed = InstalledBackends.cpu();
        for (Backend backend : extra) {
            register(backend);
        }
        // The search opens every jar on the class path, so it stops at the scalar back end until more is needed.
        while ((libraries.isEmpty() || !settings.allowsAll()) && installed.hasNext()) {
            register(installed.next());
        }
        undiscovered = settings.allowsAll() ? installed : null;
        if (libraries.isEmpty()) {
            throw new IllegalStateException(
                    "the scalar back end is missing: put himada-kernels-scalar on the class path or module path");
        }
    }

    private void register(Backend backend) {
        if (backend.baseline()) {
            open(backend);
        } else if (settings.allows(backend.name()) && backend.onDemand()) {
            onDemand.add(backend);
        } else if (settings.allows(backend.name())) {
            unopened.add(backend.primary() ? 0 : unopened.size(), backend);
        } else {
            statuses.add(new ProbeResult(backend.name(), false, "left out by himada.backends", "add it to that list"));
        }
    }

    /** Returns the back ends that are open so far, scalar first. The list only grows. */
    public List<Backend.Library> libraries() {
        return libraries;
    }

    /** Returns the version of each back end that is open. */
    public Map<String, String> versions() {
        return Map.copyOf(versions);
    }

    /** Returns whether the primary back end has yet to be tried. */
    public boolean primaryPending() {
        if (undiscovered != null) {
            return true;
        }
        Iterator<Backend> next = unopened.iterator();
        return next.hasNext() && next.next().primary();
    }

    /** Returns whether there is no primary back end to use, while others have yet to be tried in its place. */
    public boolean substitutePending() {
        return !primaryOpen && !unopened.isEmpty() && !primaryPending();
    }

    /** Returns whether a CPU back end that might win a call has yet to be tried. */
    public boolean cpuPending(Family<?> family, Shape shape) {
        return cpuPending() || onDemand.stream().anyMatch(backend -> wanted(backend, family, shape));
    }

    private boolean wanted(Backend backend, Family<?> family, Shape shape) {
        return !settings.deterministic && backend.mightWin(family, shape);
    }

    private boolean cpuPending() {
        return undiscovered != null || !unopened.isEmpty();
    }

    /** Returns whether the CPU back end that a variant's name starts with has yet to be tried. */
    public boolean cpuPending(String variant) {
        for (List<Backend> pending : List.of(unopened, onDemand)) {
            for (Backend backend : pending) {
                if (backend.name().equals(BackendNames.of(variant))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Returns whether a variant's name is that of a GPU's, and no GPU has been looked for yet. */
    public boolean devicePending(String variant) {
        return device == null && BackendNames.isDevice(BackendNames.of(variant));
    }

    /**
     * Tries the primary back end, unless that has been done.
     *
     * @param wait whether to wait for another thread that is doing so
     */
    public void openPrimary(boolean wait) {
        while (primaryPending() && openNext(wait, true)) {}
    }

    /**
     * Opens the CPU back ends that are not {@linkplain Backend#onDemand on demand}, or waits for the thread that is
     * doing so.
     */
    public void openCpu() {
        while (cpuPending() && openNext(true, false)) {}
    }

    /** Also opens those that might win a call. */
    public void openCpu(Family<?> family, Shape shape) {
        openCpu(backend -> wanted(backend, family, shape));
    }

    /** Opens those back ends, and the one that this variant belongs to. */
    public void openCpu(String variant) {
        openCpu(backend -> backend.name().equals(BackendNames.of(variant)));
    }

    /** Also opens those that pass a test. */
    public void openCpu(Predicate<Backend> demanded) {
        openCpu();
        synchronized (slowLock) {
            for (Backend backend : List.copyOf(onDemand)) {
                if (demanded.test(backend)) {
                    open(backend);
                    onDemand.remove(backend);
                }
            }
        }
    }

    /**
     * Opens one back end. The lock is released after each, so that a caller who needs the primary one does not wait for
     * the others.
     */
    private boolean openNext(boolean wait, boolean primaryOnly) {
        while (!cpuLock.tryLock()) {
            if (!wait || (primaryOnly && !primaryPending())) {
                return false;
            }
            Threads.pause(POLL_NANOS);
        }
        try {
            Iterator<Backend> rest = undiscovered;
            if (rest != null) {
                discover(rest);
            }
            if (primaryOnly ? primaryPending() : !unopened.isEmpty()) {
                open(unopened.getFirst());
                unopened.removeFirst();
            }
            return true;
        } finally {
            cpuLock.unlock();
        }
    }

    private void discover(Iterator<Backend> rest) {
        try {
            while (rest.hasNext()) {
                register(rest.next());
            }
        } catch (ServiceConfigurationError e) {
            Log.warn("Some back ends could not be found", e);
        }
        undiscovered = null;
    }

    /** Opens every back end, a GPU too, and returns how each fared. */
    public List<BackendStatus> openAll() {
        openCpu(backend -> true);
        openDevice();
        return tried();
    }

    /** Returns how the back ends that have been tried so far fared, without waiting for any. */
    public List<BackendStatus> tried() {
        DeviceProbe.Outcome outcome = device;
        return Stream.concat(statuses.stream(), outcome == null ? Stream.of() : outcome.statuses().stream())
                .toList();
    }

    /** Looks for a GPU, once. */
    public DeviceProbe.Outcome openDevice() {
        synchronized (slowLock) {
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

    public boolean deviceProbed() {
        return device != null;
    }

    /** Returns the GPU, if one has been started. */
    public @Nullable Accelerator accelerator() {
        DeviceProbe.Outcome outcome = device;
        return outcome == null ? null : outcome.accelerator();
    }

    public void close() {
        synchronized (slowLock) {
            closed = true;
        }
        for (Backend.Library library : libraries) {
            library.close();
        }
    }

    /** Returns what this engine's timings depend on, with the back ends that are open so far. */
    public Fingerprint fingerprint() {
        Map<String, String> machine = Machine.describe();
        machine.put("threads", Integer.toString(settings.threads));
        machine.put("mode", settings.deterministic ? "deterministic" : "fast");
        return new Fingerprint(machine, versions);
    }

    private void open(Backend backend) {
        try {
            backend.configure(settings.backendOptions);
            Backend.Library library = add(backend.name(), backend.open());
            statuses.add(new ProbeResult(backend.name(), true, library.description(), ""));
            if (backend.primary()) {
                primaryOpen = true;
            }
        } catch (UnavailableException e) {
            unavailable(backend, String.valueOf(e.getMessage()), e.remedy());
        } catch (RuntimeException | LinkageError e) {
            unavailable(backend, e.toString(), "check that all of Himada's jars and their dependencies are present");
        }
    }

    private Backend.Library add(String name, Backend.Library opened) {
        Backend.Library library = decorator == null ? opened : decorator.apply(opened);
        versions.put(name, library.version());
        libraries.add(library);
        return library;
    }

    private void unavailable(Backend backend, String reason, String remedy) {
        statuses.add(new ProbeResult(backend.name(), false, reason, remedy));
        Log.debug("The " + backend.name() + " back end is not available: " + reason + ". Remedy: " + remedy);
    }
}
