package dev.himada.internal.device;

import org.jspecify.annotations.Nullable;

/** Hears what a device does. Work is reported once it has finished, on the thread that waited for it. */
public interface DeviceObserver {
    /**
     * When and where the device did something.
     *
     * @param start on the scale of {@link System#nanoTime}
     * @param nanos by the device's clock
     * @param origin what {@link #origin} returned when the work was queued
     */
    record Interval(
            String family,
            int stream,
            long start,
            long nanos,
            @Nullable Object origin) {}

    /**
     * What a launch asked for. All are 0 where a driver or a vendor's library does not say.
     *
     * @param registers for each thread
     * @param localBytes the shared memory of each group
     */
    record Launch(String kernel, long groups, int threadsPerGroup, int registers, int localBytes, Capacity capacity) {}

    /** What a device has: its compute units, and what each can hold at once. 0 stands for unknown. */
    record Capacity(int units, int threads, int groups, int registers, int localBytes) {}

    /** Returns a note of why this thread is queueing work, to be handed back with its interval. */
    @Nullable
    Object origin();

    void transferred(Interval interval, boolean toDevice, long bytes);

    void launched(Interval interval, Launch launch);

    /** A buffer has been handed out. Its id is unique among the buffers in use. */
    void allocated(long id, long bytes, boolean fromPool);

    void released(long id, long bytes);

    void lookedUpKernel(boolean loaded);
}
