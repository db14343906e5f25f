package dev.himada.analysis.trace;

import dev.himada.internal.device.DeviceObserver;

/** A transfer or a kernel launch on a GPU. */
public interface GpuActivity extends Timed {
    String family();

    Track track();

    EnclosingSpan within();

    /** A copy to or from the device. */
    record Transfer(
            long start, long end, String family, Track track, EnclosingSpan within, boolean toDevice, long bytes)
            implements GpuActivity {}

    /** A run of one kernel. */
    record Launch(
            long start,
            long end,
            String family,
            Track track,
            EnclosingSpan within,
            boolean inCall,
            DeviceObserver.Launch config)
            implements GpuActivity {}
}
