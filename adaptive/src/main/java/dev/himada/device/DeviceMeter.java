package dev.himada.device;

import dev.himada.api.DeviceCounters;
import dev.himada.spi.device.DeviceFailure;
import dev.himada.spi.device.DeviceObserver;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** Counts what an engine's device does. */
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
    public synchronized void transferred(Interval interval, boolean toDevice, long bytes) {
        uploaded += toDevice ? bytes : 0;
        downloaded += toDevice ? 0 : bytes;
    }

    @Override
    public synchronized void launched(Interval interval, Launch launch) {
        launches.merge(interval.family(), 1L, Long::sum);
        launchNanos.merge(interval.family(), interval.nanos(), Long::sum);
    }

    @Override
    public synchronized void allocated(long id, long bytes, boolean fromPool) {
        poolHits += fromPool ? 1 : 0;
        poolMisses += fromPool ? 0 : 1;
    }

    @Override
    public void released(long id, long bytes) {}

    @Override
    public synchronized void lookedUpKernel(boolean loaded) {
        moduleHits += loaded ? 1 : 0;
        moduleMisses += loaded ? 0 : 1;
    }

    public synchronized void fellBack(DeviceFailure failure) {
        fallbacks.merge(failure.kind().label(), 1L, Long::sum);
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
