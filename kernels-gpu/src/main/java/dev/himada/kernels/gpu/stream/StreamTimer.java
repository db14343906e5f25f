package dev.himada.kernels.gpu.stream;

import dev.himada.api.BatchOutcome;
import dev.himada.internal.device.BatchStatistics;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.device.DeviceObserver;
import dev.himada.kernels.gpu.driver.Driver;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Times the commands of one stream by the device's events, and reports them once they are done. */
public final class StreamTimer {
    /** A queued command, between two events. A transfer has no launch. */
    private record Entry(
            String family,
            BatchOutcome.Stage stage,
            long bytes,
            DeviceObserver.@Nullable Launch launch,
            long hostNanos,
            long before,
            long after,
            @Nullable Object origin) {}

    public String family = "";

    @Nullable
    public BatchStatistics statistics;

    /** A command that follows another this closely starts at that one's last event, since each event costs the device microseconds. */
    private static final long FOLLOWING_NANOS = 20_000;

    private final Driver driver;
    private final DeviceObserver observer;
    private final int number;
    private final long stream;
    private final List<Entry> entries = new ArrayList<>();
    private final List<Long> events = new ArrayList<>();

    /** The host's time at the first event. The stream was idle then, so that is also when the device reached it. */
    private long origin;

    private long lastQueued;

    public StreamTimer(Driver driver, DeviceObserver observer, int number, long stream) {
        this.driver = driver;
        this.observer = observer;
        this.number = number;
        this.stream = stream;
    }

    public int size() {
        return entries.size();
    }

    /** Queues a transfer, and returns the event at its end. */
    public long transfer(boolean toDevice, long bytes, Runnable command) {
        return queue(toDevice ? BatchOutcome.Stage.UPLOAD : BatchOutcome.Stage.DOWNLOAD, bytes, null, command);
    }

    public void launch(DeviceObserver.Launch launch, Runnable command) {
        queue(BatchOutcome.Stage.KERNEL, 0, launch, command);
    }

    private long queue(BatchOutcome.Stage stage, long bytes, DeviceObserver.@Nullable Launch launch, Runnable command) {
        long start = System.nanoTime();
        origin = events.isEmpty() ? start : origin;
        long before = !events.isEmpty() && start - lastQueued < FOLLOWING_NANOS ? events.getLast() : mark();
        command.run();
        long after = mark();
        lastQueued = System.nanoTime();
        entries.add(new Entry(family, stage, bytes, launch, lastQueued - start, before, after, observer.origin()));
        return after;
    }

    private long mark() {
        events.add(driver.mark(stream));
        return events.getLast();
    }

    public void onHost(BatchOutcome.Stage stage, long bytes, Runnable work) {
        long start = System.nanoTime();
        work.run();
        if (statistics != null) {
            statistics.add(stage, bytes, System.nanoTime() - start, 0);
        }
    }

    /** Runs the host's part of a download, and adds its time to the download, which has already been counted. */
    public void complete(Runnable completion) {
        long start = System.nanoTime();
        completion.run();
        if (statistics != null) {
            statistics.prolong(BatchOutcome.Stage.DOWNLOAD, System.nanoTime() - start);
        }
    }

    /** Waits for the stream, and reports what it did. */
    public void settle() {
        if (events.isEmpty()) {
            return;
        }
        // Each command is counted while the device runs the next. In OpenCL only an event tells of one that failed.
        for (Entry entry : entries) {
            onHost(BatchOutcome.Stage.WAIT, 0, () -> driver.await(entry.after));
            long start = origin + driver.nanosBetween(events.getFirst(), entry.before);
            long nanos = driver.nanosBetween(entry.before, entry.after);
            DeviceObserver.Interval interval =
                    new DeviceObserver.Interval(entry.family, number, start, nanos, entry.origin);
            if (entry.launch != null) {
                observer.launched(interval, entry.launch);
            } else {
                observer.transferred(interval, entry.stage == BatchOutcome.Stage.UPLOAD, entry.bytes);
            }
            if (statistics != null) {
                statistics.add(entry.stage, entry.bytes, entry.hostNanos, nanos);
            }
        }
        driver.synchronize(stream);
        clear();
    }

    /** Waits for the stream if it still works, and reports nothing. */
    public void abandon() {
        try {
            if (!events.isEmpty()) {
                driver.synchronize(stream);
            }
        } catch (DeviceFailure e) {
            // A stream that has failed runs nothing more, so its memory is free all the same.
        }
        clear();
        statistics = null;
    }

    private void clear() {
        events.forEach(driver::discard);
        events.clear();
        entries.clear();
    }
}
