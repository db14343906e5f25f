package dev.himada.kernels.gpu.driver;

import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.device.DeviceObserver;
import dev.himada.internal.memory.Element;
import dev.himada.ops.device.Accelerator;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.Set;

/**
 * The layer that each kind of GPU implements, for one device. Buffers, streams, kernels and events are opaque handles.
 * One thread calls at a time, except for {@link #heat}. A failure is a {@link DeviceFailure}, but what frees a
 * resource never throws.
 */
public interface Driver extends AutoCloseable {
    /**
     * What a device is.
     *
     * @param backend such as {@code cuda}
     * @param version changes with the device, its driver and its libraries
     * @param types those with subnormals, infinities and a fused multiply-add
     * @param roundsF32Quotients whether f32 division and square root are correctly rounded
     * @param cooperativeLaunch whether it can {@link #launchCooperative}
     */
    record Hardware(
            String backend,
            int index,
            String description,
            String version,
            long memory,
            Set<Element> types,
            boolean roundsF32Quotients,
            boolean cooperativeLaunch,
            DeviceObserver.Capacity capacity) {
        public String name() {
            return backend + ":" + index;
        }
    }

    /** Host memory that the device can copy by itself. */
    record Pinned(MemorySegment segment, long handle) {}

    /**
     * A loaded kernel, with its registers for each thread, its local memory for each group, and the number of groups
     * that the device can run at once. A value of 0 means that the driver does not say.
     */
    record LoadedKernel(long handle, int registers, int localBytes, int groupsAtOnce) {}

    Hardware hardware();

    /** Returns the memory that nobody has allocated, or all of it if the driver does not say. */
    long freeBytes();

    long allocate(long bytes);

    void free(long buffer);

    Pinned pin(long bytes);

    void unpin(Pinned memory);

    /** Returns a stream that runs its commands in order, and lasts until the driver is closed. */
    long newStream();

    void upload(long stream, MemorySegment pinned, long buffer, long offset);

    void download(long stream, long buffer, long offset, MemorySegment pinned);

    void copy(long stream, long from, long to, long bytes);

    void clear(long stream, long buffer, long bytes);

    /** Loads a kernel, and first the module of its type if need be. */
    LoadedKernel load(Element element, String kernel);

    /** Compiles a kernel, which lasts until it is unloaded. */
    LoadedKernel compile(Element element, ComposedKernel kernel);

    /** Frees a compiled kernel that no stream is still to run. */
    void unload(LoadedKernel compiled);

    /** Queues a kernel. The arguments are boxed numbers of the kernel's own types, and a buffer is a Long. */
    void launch(long stream, LoadedKernel loaded, long groups, Object... arguments);

    /** Queues a kernel whose groups wait for each other, and so must all run at once. */
    default void launchCooperative(long stream, LoadedKernel loaded, long groups, Object... arguments) {
        throw new UnsupportedOperationException(hardware().name() + " cannot run groups together");
    }

    /** Returns an event that happens when the stream has done all that is queued. It must be discarded. */
    long mark(long stream);

    void await(long event);

    long nanosBetween(long earlier, long later);

    void discard(long event);

    void synchronize(long stream);

    /** Returns the vendor's matrix products, if they are installed. */
    Optional<VendorBlas> blas();

    Accelerator.Heat heat();

    @Override
    void close();
}
