package dev.himada.ops.device;

import dev.himada.internal.UnavailableException;
import dev.himada.internal.device.DeviceObserver;
import dev.himada.internal.parallel.Workers;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A kind of GPU, found by {@link java.util.ServiceLoader} once an engine has work that might pay for one. */
public interface DeviceBackend {

    /**
     * What an engine asks of a back end.
     *
     * @param named whether the user asked for this back end, rather than leaving the choice to the engine
     * @param index the device, or empty for the best
     * @param memoryLimit the most device memory to take
     * @param cublas the cuBLAS library, {@code off}, or null to look for it
     * @param workers the threads that copy operands
     */
    record Request(
            boolean named,
            OptionalInt index,
            long memoryLimit,
            @Nullable String cublas,
            Workers workers,
            DeviceObserver observer) {}

    /**
     * A device that a driver lists.
     *
     * @param limitation why it is not chosen automatically or what it cannot run; empty if nothing
     */
    record Listing(int index, String description, String limitation) {}

    String name();

    /** Returns its place among the device back ends. The one with the highest priority is tried first. */
    default int priority() {
        return 0;
    }

    /** Lists the devices without starting any. */
    List<Listing> list() throws UnavailableException;

    /** Starts a device, and proves it by running a kernel. */
    Accelerator open(Request request) throws UnavailableException;
}
