package dev.himada.api;

import java.util.Map;

/** What an engine has done on its GPU, tuning included, in the time that a snapshot covers. Only Himada implements this. */
public interface DeviceCounters {
    /** Returns the bytes moved to the device. */
    long bytesUploaded();

    /** Returns the bytes moved from the device. */
    long bytesDownloaded();

    /** Returns the number of finished kernel launches, by family. */
    Map<String, Long> launches();

    /** Returns their time on the device, by family. */
    Map<String, Long> launchNanos();

    /** Returns the buffers that came from the pool. On a machine with no GPU these are resident buffers on the CPU. */
    long poolHits();

    /** Returns the buffers that had to be allocated. */
    long poolMisses();

    /** Returns the launches whose kernel was already loaded. */
    long moduleHits();

    /** Returns the launches that had to load theirs. */
    long moduleMisses();

    /** Returns the calls and batches that a GPU could not finish, by reason, such as {@code out-of-memory}. */
    Map<String, Long> fallbacks();
}
