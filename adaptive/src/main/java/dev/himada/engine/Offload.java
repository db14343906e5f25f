package dev.himada.engine;

import dev.himada.api.Device;
import dev.himada.api.Storage;
import dev.himada.device.DeviceMeter;
import dev.himada.device.EngineDevice;
import dev.himada.device.HostResidence;
import dev.himada.race.Contender;
import dev.himada.spi.Family;
import dev.himada.spi.Workers;
import dev.himada.spi.device.Accelerator;
import dev.himada.spi.device.DeviceBackend;
import dev.himada.spi.device.DeviceFailure;
import dev.himada.trace.Tracing;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An engine's dealings with its device: finding it, vouching for its kernels, and acting on its failures. */
final class Offload {
    final DeviceMeter meter = new DeviceMeter();

    private final EngineRuntime core;
    private final Workers workers;
    private final @Nullable List<DeviceBackend> given;
    private final Set<List<Object>> reported = ConcurrentHashMap.newKeySet();
    private @Nullable EngineDevice device;
    private boolean closed;

    Offload(EngineRuntime core, Workers workers, @Nullable List<DeviceBackend> given) {
        this.core = core;
        this.workers = workers;
        this.given = given;
    }

    List<DeviceBackend> installed() {
        return given != null ? given : DeviceProbe.installed();
    }

    DeviceProbe.Outcome probe() {
        return Tracing.unseen(() -> DeviceProbe.run(installed(), core.settings, workers, meter));
    }

    synchronized Device device() {
        if (closed) {
            throw new IllegalStateException("the engine is closed, and its device with it");
        }
        if (device == null) {
            Accelerator gpu = core.backends.openDevice().accelerator();
            HostResidence host = new HostResidence(core.table(), workers, core.settings.deviceMemory, meter);
            device = gpu == null
                    ? new EngineDevice(host, host, _ -> {}, _ -> {})
                    : new EngineDevice(gpu.residence(), host, this::vouch, this::batchFailed);
        }
        return device;
    }

    /** Resident operations run the kernels of a family's device variant, so they wait until that is verified. */
    private void vouch(Family<?> family) {
        for (Contender<?> contender : core.router.lineup(family).contenders()) {
            if (contender.onDevice()) {
                if (Tracing.unseen(() -> contender.verify(Storage.HEAP, () -> {}))) {
                    return;
                }
                throw contender.quarantine() == null
                        ? new DeviceFailure(DeviceFailure.Kind.OUT_OF_MEMORY, "there is none left to verify " + family)
                        : new DeviceFailure(
                                DeviceFailure.Kind.DEVICE_ERROR,
                                contender.name() + " is quarantined for " + family + ": " + contender.quarantine());
            }
        }
        throw new DeviceFailure(
                DeviceFailure.Kind.DEVICE_ERROR, "this device cannot compute " + family + ": see 'himada devices'");
    }

    private void batchFailed(DeviceFailure failure) {
        meter.fellBack(failure);
        Log.warn("The rest of a batch runs as ordinary calls: " + failure.getMessage());
    }

    /** Has the adaptation thread take a bucket from the device, once for any number of calls that fail meanwhile. */
    void failed(Route<?> route, Contender<?> contender, DeviceFailure failure) {
        meter.fellBack(failure);
        if (!DeviceFailure.blameless(failure)) {
            contender.quarantine(failure);
        }
        List<Object> key = List.of(route, contender);
        if (reported.add(key)) {
            core.post(adapter -> {
                reported.remove(key);
                adapter.demote(route, contender, failure);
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
