package dev.himada.engine;

import dev.himada.AdaptationEvent;
import dev.himada.BackendStatus;
import dev.himada.Explanation;
import dev.himada.Snapshot;
import dev.himada.api.Device;
import dev.himada.api.Storage;
import dev.himada.call.DispatchTable;
import dev.himada.policy.Option;
import dev.himada.policy.Policy;
import dev.himada.race.Contender;
import dev.himada.race.Effort;
import dev.himada.settings.Settings;
import dev.himada.spi.Backend;
import dev.himada.spi.Family;
import dev.himada.spi.Shape;
import dev.himada.spi.Workers;
import dev.himada.spi.device.Accelerator;
import dev.himada.spi.device.DeviceBackend;
import dev.himada.store.Fingerprint;
import dev.himada.store.Profile;
import dev.himada.thermal.CpuSensor;
import dev.himada.thermal.Pressure;
import dev.himada.thermal.Sensor;
import dev.himada.thermal.Thermometer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Wires the parts of an engine together, and serves everything on it that is not a kernel call. */
public final class EngineRuntime {
    final Settings settings;
    final Backends backends;
    final Rules rules;
    final Router router;
    final Ledger ledger;
    final Outlets outlets;
    final List<Consumer<? super AdaptationEvent>> listeners;

    private final Workers workers;
    private final Catalog catalog;
    private final @Nullable Sensor sensor;
    private final AdaptationThread thread;
    private final Offload offload;

    EngineRuntime(Settings settings, EngineDependencies parts) {
        this.settings = settings;
        this.workers = new Workers(settings.threads, parts.executor);
        this.offload = new Offload(this, workers, parts.devices);
        this.backends = new Backends(settings, parts, offload::probe);
        this.rules = new Rules(settings);
        this.listeners = new CopyOnWriteArrayList<>(parts.listeners);
        this.sensor = parts.sensor;
        this.thread = new AdaptationThread(this, settings.interval);
        this.catalog = new Catalog(settings.deterministic, workers, parts);
        this.router = new Router(backends, catalog, rules, thread::wake, offload::failed);
        this.ledger = new Ledger(this, offload.meter);
        this.outlets = new Outlets(this, parts.reporting ? settings.telemetry : null);
    }

    public static EngineRuntime start(Settings settings, EngineDependencies parts) {
        EngineRuntime core = new EngineRuntime(settings, parts);
        if (!settings.pins.isEmpty()) {
            settings.checkPins(core.families(), core.catalog.ownVariantNames());
        }
        if (settings.device.named()) {
            DeviceProbe.require(core.backends.openDevice(), settings.device.kind());
        }
        core.outlets.start();
        core.thread.start();
        if (settings.awaitStartup) {
            core.thread.call(Adapter::finishStartup);
        }
        return core;
    }

    Thermometer newThermometer() {
        return new Thermometer(sensor != null ? sensor : new CpuSensor());
    }

    boolean hasPending() {
        return !router.pending.isEmpty();
    }

    void post(Consumer<Adapter> action) {
        thread.post(action);
    }

    public Device device() {
        return offload.device();
    }

    public Snapshot snapshot() {
        return ledger.snapshot();
    }

    public void resetSnapshot() {
        ledger.reset();
    }

    /** Returns the GPU, if one can be started. */
    public Optional<Accelerator> accelerator() {
        return Optional.ofNullable(backends.openDevice().accelerator());
    }

    /** Returns the kinds of GPU that have a back end here. */
    public List<DeviceBackend> deviceBackends() {
        return offload.installed();
    }

    public DispatchTable table() {
        return router.table;
    }

    public void tune() {
        thread.call(Adapter::tuneUsed);
    }

    public void tune(String name, Storage storage, long... sides) {
        Family<?> family = catalog.named(name);
        Shape shape = family.sizing().shape(sides);
        Route<?> route = router.route(family, storage, shape);
        route.takings.firstCall(shape);
        router.use(route);
        tune();
    }

    /** Races a bucket afresh, even if it has been measured. */
    public Explanation retune(Family<?> family, Storage storage, Shape shape, Effort effort) {
        Route<?> route = router.route(family, storage, shape);
        thread.call(adapter -> adapter.retune(route, effort));
        return RouteExplanation.of(route, rules);
    }

    /** Races a bucket afresh at this very shape, whatever shape the profile has for it. */
    public Profile.Entry calibrate(Family<?> family, Storage storage, Shape shape) {
        Route<?> route = router.route(family, storage, shape);
        thread.call(adapter -> adapter.calibrate(route, shape));
        return route.entry(RouteExplanation.of(route, rules).selected());
    }

    /** Returns a variant's time in a bucket as choices weigh it, with contention and inlining; or NaN if it has none. */
    public double cost(Family<?> family, Storage storage, Shape shape, String variant) {
        return Policy.named(rules.options(router.peek(family, storage, shape)), variant)
                .map(Option::nanos)
                .orElse(Double.NaN);
    }

    /** Returns whether any bucket was raced while the machine was hot. */
    public boolean measuredHot() {
        return router.routes().stream().anyMatch(route -> route.takenHot);
    }

    /** Reads the processor's sensor now, on the engine's thread. */
    public Pressure readPressure() {
        thread.call(Adapter::tick);
        return pressure();
    }

    /** Returns the thermal pressure at the last tick. */
    public Pressure pressure() {
        return thread.lastPressure();
    }

    public Settings settings() {
        return settings;
    }

    /** Returns what this engine's timings depend on, loading the back ends if need be. */
    public Fingerprint fingerprint() {
        return backends.fingerprint();
    }

    public List<Consumer<? super AdaptationEvent>> listeners() {
        return listeners;
    }

    public void pause(boolean paused) {
        thread.pause(paused);
    }

    public Explanation explain(String name, Storage storage, long... sides) {
        Family<?> family = catalog.named(name);
        return RouteExplanation.of(router.peek(family, storage, family.sizing().shape(sides)), rules);
    }

    public List<String> families() {
        return catalog.families().stream().map(Family::name).toList();
    }

    public List<String> variants(String name) {
        Family<?> family = catalog.named(name);
        backends.openAll();
        return router.lineup(family).contenders().stream().map(Contender::name).toList();
    }

    public List<BackendStatus> backends() {
        return backends.openAll();
    }

    /** Returns every back end that passed its probe, scalar first. */
    public List<Backend.Library> libraries() {
        backends.openAll();
        return backends.libraries();
    }

    public void close() {
        thread.close();
        outlets.close();
        offload.close();
        workers.close();
        backends.close();
    }
}
