package dev.himada.engine;

import dev.himada.api.Device;
import dev.himada.api.Storage;
import dev.himada.backend.DeviceProbe;
import dev.himada.device.DeviceMeter;
import dev.himada.device.EngineDevice;
import dev.himada.device.HostResidence;
import dev.himada.dispatch.Candidate;
import dev.himada.dispatch.VariantState;
import dev.himada.internal.Family;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.parallel.Workers;
import dev.himada.log.Log;
import dev.himada.ops.device.Accelerator;
import dev.himada.ops.device.DeviceBackend;
import dev.himada.trace.Tracing;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An engine's dealings with its device: finding it, vouching for its kernels, and acting on its failures. */
final class DeviceAccess implements Supplier<DeviceProbe.Outcome> {
    final DeviceMeter meter = new DeviceMeter();

    private final EngineRuntime runtime;
    private final Workers workers;
    private final @Nullable List<DeviceBackend> given;
    private final Set<Candidate<?>> reported = ConcurrentHashMap.newKeySet();
    private final Map<String, Candidate<?>> verified = new ConcurrentHashMap<>();
    private @Nullable EngineDevice device;
    private boolean closed;

    DeviceAccess(EngineRuntime runtime, Workers workers, @Nullable List<DeviceBackend> given) {
        this.runtime = runtime;
        this.workers = workers;
        this.given = given;
    }

    List<DeviceBackend> installed() {
        return given != null ? given : DeviceProbe.installed();
    }

    /** Looks for a GPU. */
    @Override
    public DeviceProbe.Outcome get() {
        return Tracing.untraced(() -> DeviceProbe.run(installed(), runtime.settings, workers, meter));
    }

    synchronized Device device() {
        if (closed) {
            throw new IllegalStateException("the engine is closed, and its device with it");
        }
        if (device == null) {
            Accelerator gpu = runtime.backends.openDevice().accelerator();
            HostResidence host = new HostResidence(runtime.table(), workers, runtime.settings.deviceMemory, meter);
            device = gpu == null
                    ? new EngineDevice(host, host, (family, variant) -> {}, unused -> {}, runtime.settings)
                    : new EngineDevice(
                            gpu.residence(), host, this::requireVerified, this::batchFailed, runtime.settings);
        }
        return device;
    }

    /** Resident operations run the kernels of a family's device variants, so they wait until the named one, or else the first, is verified. */
    private void requireVerified(Family<?> family, @Nullable String variant) {
        Candidate<?> known = verified.get(family.name() + " " + variant);
        if (known != null && known.ready()) {
            return;
        }
        for (Candidate<?> candidate : runtime.router
                .detached(family, Storage.HEAP, family.sizing().shape(1), null)
                .candidates()) {
            if (candidate.onDevice() && (variant == null || candidate.name().equals(variant))) {
                VariantState state = Tracing.untraced(() -> {
                    candidate.check(() -> {});
                    return candidate.state();
                });
                if (state == VariantState.READY) {
                    verified.put(family.name() + " " + variant, candidate);
                    return;
                }
                throw state == VariantState.QUARANTINED
                        ? new DeviceFailure(
                                DeviceFailure.Kind.DEVICE_ERROR,
                                candidate.name() + " is quarantined for " + family + ": " + candidate.reason())
                        : new DeviceFailure(DeviceFailure.Kind.OUT_OF_MEMORY, "there is none left to verify " + family);
            }
        }
        throw new DeviceFailure(
                DeviceFailure.Kind.DEVICE_ERROR, "this device cannot compute " + family + ": see 'himada devices'");
    }

    private void batchFailed(DeviceFailure failure) {
        meter.fellBack(failure);
        Log.warn("The rest of a batch runs as ordinary calls: " + failure.getMessage());
    }

    /** Has the tuning thread take a bucket from the device, once for any number of calls that fail meanwhile. */
    void failed(Candidate<?> candidate, DeviceFailure failure) {
        meter.fellBack(failure);
        if (!DeviceFailure.blameless(failure)) {
            candidate.fail(failure);
        }
        if (reported.add(candidate)) {
            runtime.thread.post(loop -> {
                reported.remove(candidate);
                loop.deviceFailed(candidate, failure);
            });
        }
    }

    synchronized void close() {
        closed = true;
        if (device != null) {
            device.close();
        }
    }
}
