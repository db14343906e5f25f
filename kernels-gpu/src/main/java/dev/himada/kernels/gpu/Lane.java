package dev.himada.kernels.gpu;

import dev.himada.api.BatchOutcome;
import dev.himada.spi.device.BatchStatistics;
import dev.himada.spi.device.BufferPool;
import dev.himada.spi.device.DeviceObserver;
import dev.himada.spi.device.Region;
import dev.himada.spi.memory.Element;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * A stream, and the memory that its queued work uses. Nothing reaches the caller's memory until {@link #await} has seen
 * all of that work succeed, so after a failure the output is as it was.
 */
final class Lane {
    /** An upload is copied to pinned memory in slices, with at most {@link #SLICES} of them under way. */
    private static final long SLICE_BYTES = 8 << 20;

    private static final int SLICES = 4;

    private record Slice(BufferPool.Lease<Driver.Pinned> memory, long sent) {}

    final Gpu gpu;
    private final long stream;
    private final Timesheet timesheet;
    private final List<BufferPool.Lease<Long>> borrowed = new ArrayList<>();
    private final List<BufferPool.Lease<Driver.Pinned>> staged = new ArrayList<>();
    private final Deque<Slice> slices = new ArrayDeque<>();
    private final List<Runnable> landings = new ArrayList<>();
    private Element element = Element.F32;

    Lane(Gpu gpu, int number, long stream) {
        this.gpu = gpu;
        this.stream = stream;
        this.timesheet = new Timesheet(gpu.driver, gpu.observer, number, stream);
    }

    /** Says what the next work is for. Kernels are launched for this element type. */
    Lane serving(String family, Element type) {
        timesheet.family = family;
        element = type;
        return this;
    }

    /** Has the stages of this lane's work added to a batch's statistics, until it is abandoned. */
    void tallyTo(BatchStatistics statistics) {
        timesheet.statistics = statistics;
    }

    Element element() {
        return element;
    }

    /** Returns the number of commands that have been queued since the last {@link #await}. */
    int backlog() {
        return timesheet.size();
    }

    /** Returns a buffer of {@code elements} that lasts until {@link #finish}. */
    long borrow(long elements) {
        return borrowBytes(elements * element.bytes());
    }

    private long borrowBytes(long bytes) {
        borrowed.add(gpu.buffers.take(bytes));
        return borrowed.getLast().memory();
    }

    /** Returns a borrowed buffer that will hold a dense copy of host memory. */
    long upload(Region from) {
        long buffer = borrowBytes(from.bytes());
        upload(from, buffer);
        return buffer;
    }

    void upload(Region from, long buffer) {
        for (long start = 0; start < from.bytes(); start += SLICE_BYTES) {
            if (slices.size() == SLICES) {
                Slice oldest = slices.remove();
                timesheet.onHost(BatchOutcome.Stage.WAIT, 0, () -> gpu.driver.await(oldest.sent));
                staged.remove(oldest.memory);
                gpu.staging.give(oldest.memory);
            }
            long offset = start;
            MemorySegment pinned = stage(Math.min(SLICE_BYTES, from.bytes() - start));
            timesheet.onHost(
                    BatchOutcome.Stage.PACK, pinned.byteSize(), () -> from.copyTo(pinned, offset, gpu.workers));
            long sent = timesheet.transfer(
                    true, pinned.byteSize(), () -> gpu.driver.upload(stream, pinned, buffer, offset));
            slices.add(new Slice(staged.getLast(), sent));
        }
    }

    private MemorySegment stage(long bytes) {
        staged.add(gpu.staging.take(bytes));
        return staged.getLast().memory().segment().asSlice(0, bytes);
    }

    /** Queues the download of a dense buffer, which {@link #await} writes to {@code to}. */
    void download(long buffer, Region to) {
        download(buffer, 0, to.bytes(), pinned -> to.copyFrom(pinned, 0, gpu.workers));
    }

    /** Queues a download, which {@link #await} hands to {@code landing}. */
    void download(long buffer, long offset, long bytes, Consumer<MemorySegment> landing) {
        if (bytes > 0) {
            MemorySegment pinned = stage(bytes);
            timesheet.transfer(false, bytes, () -> gpu.driver.download(stream, buffer, offset, pinned));
            landings.add(() -> landing.accept(pinned));
        }
    }

    /** Queues one of our kernels. An argument that is a Double is passed as this lane's element type. */
    void launch(String kernel, long groups, Object... arguments) {
        if (groups > 0) {
            Driver.Routine routine = gpu.routine(element, kernel);
            timesheet.launch(
                    describe(kernel, routine, groups),
                    () -> gpu.driver.launch(stream, routine, groups, typed(arguments)));
        }
    }

    /** Returns the most groups of a kernel that {@link #launchTogether} takes, which is 0 on some devices. */
    int mostTogether(String kernel) {
        return gpu.driver.hardware().runsTogether()
                ? gpu.routine(element, kernel).groupsAtOnce()
                : 0;
    }

    /** Queues a kernel whose groups wait for each other. */
    void launchTogether(String kernel, long groups, Object... arguments) {
        Driver.Routine routine = gpu.routine(element, kernel);
        timesheet.launch(
                describe(kernel, routine, groups),
                () -> gpu.driver.launchTogether(stream, routine, groups, typed(arguments)));
    }

    private DeviceObserver.Launch describe(String kernel, Driver.Routine routine, long groups) {
        DeviceObserver.Capacity capacity = gpu.driver.hardware().capacity();
        return new DeviceObserver.Launch(
                kernel, groups, Kernels.GROUP, routine.registers(), routine.localBytes(), capacity);
    }

    private Object[] typed(Object[] arguments) {
        Object[] typed = arguments.clone();
        Arrays.setAll(typed, i -> typed[i] instanceof Double value ? Binding.real(element, value) : typed[i]);
        return typed;
    }

    /** Queues the zeroing of a buffer. */
    void clear(long buffer, long bytes) {
        delegate("clear", _ -> gpu.driver.clear(stream, buffer, bytes));
    }

    /** Queues work whose kernel is the vendor's. The command is given the stream. */
    void delegate(String name, LongConsumer command) {
        timesheet.launch(
                new DeviceObserver.Launch(
                        name, 0, 0, 0, 0, gpu.driver.hardware().capacity()),
                () -> command.accept(stream));
    }

    /** Waits for the queued work, and counts it. */
    void settle() {
        slices.clear();
        timesheet.settle();
    }

    /** Waits for the queued work and lands its downloads. The borrowed buffers stay. */
    void await() {
        settle();
        for (Runnable landing : landings) {
            timesheet.land(landing);
        }
        landings.clear();
    }

    /** Waits for the queued work, lands its downloads and gives back its memory. */
    void finish() {
        await();
        release();
    }

    /** Drops the queued work's results and gives back its memory. Never fails. */
    void abandon() {
        timesheet.abandon();
        slices.clear();
        landings.clear();
        release();
    }

    private void release() {
        borrowed.forEach(gpu.buffers::give);
        borrowed.clear();
        staged.forEach(gpu.staging::give);
        staged.clear();
    }
}
