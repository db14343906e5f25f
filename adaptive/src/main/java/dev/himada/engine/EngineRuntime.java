package dev.himada.engine;

import dev.himada.AdaptationEvent;
import dev.himada.BackendStatus;
import dev.himada.Explanation;
import dev.himada.Snapshot;
import dev.himada.api.Device;
import dev.himada.api.Storage;
import dev.himada.backend.Backends;
import dev.himada.backend.Catalog;
import dev.himada.backend.DeviceProbe;
import dev.himada.call.DispatchTable;
import dev.himada.call.FormulaCalls;
import dev.himada.call.SolveCounts;
import dev.himada.device.EngineDevice;
import dev.himada.dispatch.Bucket;
import dev.himada.dispatch.BucketExplanation;
import dev.himada.dispatch.Candidate;
import dev.himada.dispatch.Estimates;
import dev.himada.dispatch.Router;
import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.Variant;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.internal.parallel.Workers;
import dev.himada.observe.EngineStats;
import dev.himada.observe.MetricsExporters;
import dev.himada.ops.device.Accelerator;
import dev.himada.ops.device.DeviceBackend;
import dev.himada.policy.Measurement;
import dev.himada.policy.Policy;
import dev.himada.policy.VariantCost;
import dev.himada.race.Effort;
import dev.himada.settings.Settings;
import dev.himada.store.Fingerprint;
import dev.himada.store.Profile;
import dev.himada.store.ProfileStore;
import dev.himada.thermal.Pressure;
import dev.himada.tune.RequestedTuning;
import dev.himada.tune.TuningContext;
import dev.himada.tune.TuningLoop;
import dev.himada.tune.TuningThread;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Wires the parts of an engine together, and serves everything on it that is not a kernel call. */
public final class EngineRuntime implements AutoCloseable {
    final Settings settings;
    final Backends backends;
    final Router router;
    final TuningThread thread;

    private final Workers workers;
    private final Catalog catalog;
    private final DeviceAccess devices;
    private final EngineStats stats;
    private final MetricsExporters exporters;
    private final TuningContext context;

    /** Makes the parts, and starts none of them. */
    public EngineRuntime(Settings settings, EngineDependencies given) {
        this.settings = settings;
        this.workers = new Workers(settings.threads, given.executor);
        this.devices = new DeviceAccess(this, workers, given.devices);
        this.backends = new Backends(settings, given.backends, given.decorator, devices);
        this.catalog = new Catalog(settings.deterministic, workers, given.families, given.variants);
        this.router = new Router(settings, backends, catalog, new Router.Listener() {
            @Override
            public void wake() {
                thread.wake();
            }

            @Override
            public void deviceFailed(Candidate<?> candidate, DeviceFailure failure) {
                devices.failed(candidate, failure);
            }
        });
        this.stats = new EngineStats(router, backends, devices.meter);
        this.exporters =
                new MetricsExporters(router.table, stats, settings.jmx, given.reporting ? settings.telemetry : null);
        this.context = new TuningContext(
                settings,
                backends,
                router,
                workers,
                given.executor == null,
                stats,
                exporters,
                new CopyOnWriteArrayList<>(given.listeners),
                given.sensor);
        this.thread = new TuningThread(context, given.shared);
    }

    public static EngineRuntime start(Settings settings, EngineDependencies given) {
        EngineRuntime runtime = new EngineRuntime(settings, given);
        if (!settings.pins.isEmpty()) {
            settings.checkPins(runtime.families(), runtime.catalog.customVariantNames());
        }
        if (settings.device.named()) {
            DeviceProbe.require(runtime.backends.openDevice(), settings.device.kind());
        }
        runtime.exporters.start();
        runtime.thread.start();
        if (settings.awaitStartup) {
            runtime.request(RequestedTuning::finishStartup);
        }
        return runtime;
    }

    /** Returns the parts that the tuning thread works on. */
    public TuningContext context() {
        return context;
    }

    private void request(Consumer<RequestedTuning> request) {
        thread.call(loop -> loop.serve(request));
    }

    public Device device() {
        return devices.device();
    }

    public SolveCounts solves() {
        return stats.solves;
    }

    public Snapshot snapshot() {
        return stats.snapshot();
    }

    public void resetSnapshot() {
        stats.reset();
    }

    /** Returns the GPU, if one can be started. */
    public Optional<Accelerator> accelerator() {
        return Optional.ofNullable(backends.openDevice().accelerator());
    }

    /** Returns the kinds of GPU that have a back end here. */
    public List<DeviceBackend> deviceBackends() {
        return devices.installed();
    }

    public FormulaCalls formulas() {
        return new FormulaCalls(router.table, catalog.formulas);
    }

    public DispatchTable table() {
        return router.table;
    }

    public void tune() {
        request(RequestedTuning::tuneUsed);
    }

    public void tune(String name, Storage storage, long... sides) {
        Family<?> family = catalog.named(name);
        Shape shape = family.sizing().shape(sides);
        request(tuning -> {
            // With the native kernels open, the bucket need not load scalar ones to wait on.
            backends.openPrimary(true);
            tuning.tune(router.use(family, storage, shape), Bucket.notEmpty(shape));
            tuning.tuneUsed();
        });
    }

    /** Races a bucket afresh at this shape, even if it has been measured. */
    public Explanation retune(Family<?> family, Storage storage, Shape shape, Effort effort) {
        Bucket<?> bucket = router.bucket(family, storage, shape);
        request(tuning -> tuning.retune(bucket, Bucket.notEmpty(shape), effort));
        return BucketExplanation.of(bucket);
    }

    /** Does the same, and returns what a profile would keep of that race. It has no timings if the race failed. */
    public Profile.Entry calibrate(Family<?> family, Storage storage, Shape shape) {
        Bucket<?> bucket = router.bucket(family, storage, shape);
        List<Profile.Entry> raced = new ArrayList<>();
        request(tuning ->
                tuning.retune(bucket, Bucket.notEmpty(shape), Effort.NORMAL).ifPresent(raced::add));
        if (!raced.isEmpty()) {
            return raced.getFirst();
        }
        Measurement none = new Measurement(
                shape, Map.of(), BucketExplanation.of(bucket).selected(), false, Measurement.Conditions.QUIET);
        return new Profile.Entry(family.name(), storage, bucket.label(), none, Instant.now());
    }

    /** Returns a variant's time in a bucket with the handicaps that choices add to it; or NaN if it has none. */
    public double cost(Family<?> family, Storage storage, Shape shape, String variant) {
        Bucket<?> bucket = router.peek(family, storage, shape);
        return Policy.named(new Estimates(bucket).timed(router.eligibility.allowed(bucket, bucket.shape())), variant)
                .map(VariantCost::nanos)
                .orElse(Double.NaN);
    }

    /** Returns whether any bucket was raced while the machine was hot. */
    public boolean measuredHot() {
        return router.buckets().stream()
                .map(Bucket::measurement)
                .anyMatch(measured -> measured != null && measured.conditions() == Measurement.Conditions.HOT);
    }

    /** Reads the processor's sensor now, on the engine's thread. */
    public Pressure readPressure() {
        thread.call(TuningLoop::readSensors);
        return pressure();
    }

    /** Returns the thermal pressure at the last tick. */
    public Pressure pressure() {
        return stats.pressure();
    }

    public Settings settings() {
        return settings;
    }

    /** Returns what this engine's timings depend on, loading the back ends if need be. */
    public Fingerprint fingerprint() {
        backends.openCpu(backend -> true);
        return backends.fingerprint();
    }

    /** Returns this machine's profile in the home, loading the back ends if need be. */
    public ProfileStore profileStore() {
        return new ProfileStore(settings.home, fingerprint());
    }

    public List<Consumer<? super AdaptationEvent>> listeners() {
        return context.listeners();
    }

    public void pause(boolean paused) {
        thread.pause(paused);
    }

    public Explanation explain(String name, Storage storage, long... sides) {
        Family<?> family = catalog.named(name);
        return BucketExplanation.of(router.peek(family, storage, family.sizing().shape(sides)));
    }

    public Explanation explainResident(String name, long... sides) {
        Family<?> family = catalog.named(name);
        return ((EngineDevice) device())
                .calls()
                .races
                .explain(family, family.sizing().shape(sides));
    }

    public List<String> families() {
        return catalog.families().stream().map(Family::name).toList();
    }

    public List<String> variants(String name) {
        Family<?> family = catalog.named(name);
        backends.openAll();
        return router.peek(family, Storage.HEAP, family.sizing().shape(1)).candidates().stream()
                .map(candidate -> Variant.plainName(candidate.name()))
                .distinct()
                .toList();
    }

    public List<BackendStatus> backends() {
        return backends.openAll();
    }

    /** Returns every back end that passed its probe, scalar first. */
    public List<Backend.Library> libraries() {
        backends.openAll();
        return List.copyOf(backends.libraries());
    }

    @Override
    public void close() {
        thread.close();
        exporters.close();
        devices.close();
        workers.close();
        backends.close();
        ScratchPool.clearShared();
    }
}
