package dev.himada.kernels.gpu.stream;

import dev.himada.api.BatchOutcome;
import dev.himada.internal.device.BatchStatistics;
import dev.himada.internal.device.BufferPool;
import dev.himada.internal.device.DeviceObserver;
import dev.himada.internal.device.Region;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.kernels.gpu.driver.Driver;
import dev.himada.kernels.gpu.driver.DriverLibrary;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * A stream, and the memory that its queued work uses. Nothing reaches the caller's memory until {@link #await} has seen
 * all of that work succeed, so after a failure the output is as it was.
 */
public final class GpuStream {
    /** An upload is copied to pinned memory in slices, with at most {@link #SLICES} of them under way. */
    private static final long SLICE_BYTES = 8 << 20;

    private static final int SLICES = 4;

    private record Slice(BufferPool.Lease<Driver.Pinned> memory, long sent) {}

    final GpuContext gpu;
    private final long handle;
    private final StreamTimer timer;
    private final List<BufferPool.Lease<Long>> borrowed = new ArrayList<>();
    private final List<BufferPool.Lease<Driver.Pinned>> staged = new ArrayList<>();
    private final Deque<Slice> slices = new ArrayDeque<>();
    private final List<Runnable> completions = new ArrayList<>();
    private Element element = Element.F32;

    /** How many of the borrowed buffers, from the first, can be lent again. */
    private int spare;

    GpuStream(GpuContext gpu, int number, long handle) {
        this.gpu = gpu;
        this.handle = handle;
        this.timer = new StreamTimer(gpu.driver, gpu.observer, number, handle);
    }

    /** Sets the family under which the next commands are counted, and the element type of their kernels. */
    public GpuStream forFamily(String family, Element type) {
        timer.family = family;
        element = type;
        return this;
    }

    /** Has the stages of this stream's work added to a batch's statistics, until it is abandoned. */
    public void recordTo(BatchStatistics statistics) {
        timer.statistics = statistics;
    }

    public Element element() {
        return element;
    }

    /** Returns the number of commands that have been queued since the last {@link #await}. */
    public int backlog() {
        return timer.size();
    }

    /** Returns a buffer of {@code elements} that lasts until {@link #finish}. */
    public long borrow(long elements) {
        return borrowBytes(elements * element.bytes());
    }

    long borrowBytes(long bytes) {
        for (int i = 0; i < spare; i++) {
            if (borrowed.get(i).bytes() == BufferPool.rounded(bytes)) {
                Collections.swap(borrowed, i, --spare);
                return borrowed.get(spare).memory();
            }
        }
        borrowed.add(gpu.take(bytes));
        return borrowed.getLast().memory();
    }

    /** Lets the next commands borrow the buffers of the earlier ones, which will be done with them by then. */
    public void recycle() {
        spare = borrowed.size();
    }

    /** Returns a borrowed buffer that will hold some numbers. */
    long upload(MemorySegment array) {
        return upload(Region.vector(Memory.of(array, Element.I8), Element.I8, 0, array.byteSize()));
    }

    /** Returns a borrowed buffer that will hold a dense copy of host memory. */
    public long upload(Region from) {
        long buffer = borrowBytes(from.bytes());
        upload(from, buffer);
        return buffer;
    }

    public void upload(Region from, long buffer) {
        for (long start = 0; start < from.bytes(); start += SLICE_BYTES) {
            if (slices.size() == SLICES) {
                Slice oldest = slices.remove();
                timer.onHost(BatchOutcome.Stage.WAIT, 0, () -> gpu.driver.await(oldest.sent));
                staged.remove(oldest.memory);
                gpu.staging.give(oldest.memory);
            }
            long offset = start;
            MemorySegment pinned = stage(Math.min(SLICE_BYTES, from.bytes() - start));
            timer.onHost(BatchOutcome.Stage.PACK, pinned.byteSize(), () -> from.copyTo(pinned, offset, gpu.workers));
            long sent =
                    timer.transfer(true, pinned.byteSize(), () -> gpu.driver.upload(handle, pinned, buffer, offset));
            slices.add(new Slice(staged.getLast(), sent));
        }
    }

    private MemorySegment stage(long bytes) {
        staged.add(gpu.staging.take(bytes));
        return staged.getLast().memory().segment().asSlice(0, bytes);
    }

    /** Queues the download of a dense buffer, which {@link #await} writes to {@code to}. */
    public void download(long buffer, Region to) {
        download(buffer, 0, to.bytes(), pinned -> to.copyFrom(pinned, 0, gpu.workers));
    }

    /** Queues a download, which {@link #await} hands to {@code completion}. */
    public void download(long buffer, long offset, long bytes, Consumer<MemorySegment> completion) {
        if (bytes > 0) {
            MemorySegment pinned = stage(bytes);
            timer.transfer(false, bytes, () -> gpu.driver.download(handle, buffer, offset, pinned));
            completions.add(() -> completion.accept(pinned));
        }
    }

    /** Queues one of our kernels. An argument that is a Double is passed as this stream's element type. */
    void launch(String kernel, long groups, Object... arguments) {
        if (groups > 0) {
            launch(kernel, gpu.kernel(element, kernel), groups, arguments);
        }
    }

    void launch(String name, Driver.LoadedKernel loaded, long groups, Object[] arguments) {
        timer.launch(describe(name, loaded, groups), () -> gpu.driver.launch(handle, loaded, groups, typed(arguments)));
    }

    /** Returns the most groups of a kernel that {@link #launchCooperative} takes, which is 0 on some devices. */
    int maxCooperativeGroups(String kernel) {
        return gpu.driver.hardware().cooperativeLaunch()
                ? gpu.kernel(element, kernel).groupsAtOnce()
                : 0;
    }

    /** Queues a kernel whose groups wait for each other. */
    void launchCooperative(String kernel, long groups, Object... arguments) {
        Driver.LoadedKernel loaded = gpu.kernel(element, kernel);
        timer.launch(
                describe(kernel, loaded, groups),
                () -> gpu.driver.launchCooperative(handle, loaded, groups, typed(arguments)));
    }

    private DeviceObserver.Launch describe(String kernel, Driver.LoadedKernel loaded, long groups) {
        DeviceObserver.Capacity capacity = gpu.driver.hardware().capacity();
        return new DeviceObserver.Launch(
                kernel, groups, GpuKernels.GROUP, loaded.registers(), loaded.localBytes(), capacity);
    }

    private Object[] typed(Object[] arguments) {
        Object[] typed = arguments.clone();
        Arrays.setAll(typed, i -> typed[i] instanceof Double value ? DriverLibrary.real(element, value) : typed[i]);
        return typed;
    }

    /** Queues the zeroing of a buffer. */
    public void clear(long buffer, long bytes) {
        launchVendor("clear", unused -> gpu.driver.clear(handle, buffer, bytes));
    }

    /** Queues work whose kernel is the vendor's. The command is given the stream. */
    public void launchVendor(String name, LongConsumer command) {
        timer.launch(
                new DeviceObserver.Launch(
                        name, 0, 0, 0, 0, gpu.driver.hardware().capacity()),
                () -> command.accept(handle));
    }

    /** Waits for the queued work, and counts it. */
    public void settle() {
        slices.clear();
        timer.settle();
    }

    /** Waits for the queued work and copies its downloads to the caller. The borrowed buffers are kept. */
    public void await() {
        settle();
        for (Runnable completion : completions) {
            timer.complete(completion);
        }
        completions.clear();
    }

    /** Waits for the queued work, copies its downloads to the caller and returns its memory to the pools. */
    public void finish() {
        await();
        release();
    }

    /** Drops the queued work's results and gives back its memory. Never fails. */
    public void abandon() {
        timer.abandon();
        slices.clear();
        completions.clear();
        release();
    }

    private void release() {
        borrowed.forEach(gpu.buffers::give);
        borrowed.clear();
        spare = 0;
        staged.forEach(gpu.staging::give);
        staged.clear();
    }
}
