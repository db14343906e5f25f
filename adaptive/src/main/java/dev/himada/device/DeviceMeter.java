package dev.himada.device;

import dev.himada.api.DeviceCounters;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.device.DeviceObserver;
import dev.himada.trace.AllocationEvent;
import dev.himada.trace.LaunchEvent;
import dev.himada.trace.Origin;
import dev.himada.trace.ThreadTrace;
import dev.himada.trace.Tracing;
import dev.himada.trace.TransferEvent;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts what an engine's device does, and traces it. */
public final class DeviceMeter implements DeviceObserver {
    private record Counters(
            long bytesUploaded,
            long bytesDownloaded,
            Map<String, Long> launches,
            Map<String, Long> launchNanos,
            long poolHits,
            long poolMisses,
            long moduleHits,
            long moduleMisses,
            Map<String, Long> fallbacks)
            implements DeviceCounters {}

    private final Map<String, Long> launches = new TreeMap<>();
    private final Map<String, Long> launchNanos = new TreeMap<>();
    private final Map<String, Long> fallbacks = new TreeMap<>();
    private long uploaded;
    private long downloaded;
    private long poolHits;
    private long poolMisses;
    private long moduleHits;
    private long moduleMisses;

    @Override
    public @Nullable Origin origin() {
        return Tracing.recording() ? ThreadTrace.current().origin() : null;
    }

    @Override
    public synchronized void transferred(Interval interval, boolean toDevice, long bytes) {
        if (interval.origin() instanceof Origin origin) {
            TransferEvent.emit(interval, origin, toDevice, bytes);
        }
        uploaded += toDevice ? bytes : 0;
        downloaded += toDevice ? 0 : bytes;
    }

    @Override
    public synchronized void launched(Interval interval, Launch launch) {
        if (interval.origin() instanceof Origin origin) {
            LaunchEvent.emit(interval, origin, launch);
        }
        launches.merge(interval.family(), 1L, Long::sum);
        launchNanos.merge(interval.family(), interval.nanos(), Long::sum);
    }

    @Override
    public synchronized void allocated(long id, long bytes, boolean fromPool) {
        Origin origin = origin();
        if (origin != null) {
            AllocationEvent.emit(origin, id, bytes, false, fromPool);
        }
        poolHits += fromPool ? 1 : 0;
        poolMisses += fromPool ? 0 : 1;
    }

    @Override
    public void released(long id, long bytes) {
        Origin origin = origin();
        if (origin != null) {
            AllocationEvent.emit(origin, id, bytes, true, false);
        }
    }

    @Override
    public synchronized void lookedUpKernel(boolean loaded) {
        moduleHits += loaded ? 1 : 0;
        moduleMisses += loaded ? 0 : 1;
    }

    public synchronized void fellBack(DeviceFailure failure) {
        fallbacks.merge(failure.kind().label(), 1L, Long::sum);
    }

    public synchronized void reset() {
        List.of(launches, launchNanos, fallbacks).forEach(Map::clear);
        uploaded = downloaded = poolHits = poolMisses = moduleHits = moduleMisses = 0;
    }

    public synchronized DeviceCounters read() {
        return new Counters(
                uploaded,
                downloaded,
                copy(launches),
                copy(launchNanos),
                poolHits,
                poolMisses,
                moduleHits,
                moduleMisses,
                copy(fallbacks));
    }

    private static Map<String, Long> copy(Map<String, Long> counts) {
        return Collections.unmodifiableMap(new TreeMap<>(counts));
    }
}
