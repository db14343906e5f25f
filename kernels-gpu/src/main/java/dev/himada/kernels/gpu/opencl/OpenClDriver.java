package dev.himada.kernels.gpu.opencl;

import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.NativeCopies;
import dev.himada.kernels.gpu.DeviceCode;
import dev.himada.kernels.gpu.driver.ComposedKernel;
import dev.himada.kernels.gpu.driver.Driver;
import dev.himada.kernels.gpu.driver.DriverLibrary;
import dev.himada.kernels.gpu.driver.VendorBlas;
import dev.himada.kernels.gpu.stream.GpuKernels;
import dev.himada.ops.device.Accelerator;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One OpenCL device, in a context of its own. */
final class OpenClDriver implements Driver {
    private static final long READ_WRITE = 1;
    private static final long HOST_ACCESSIBLE = 1 << 4;
    private static final long MAP_BOTH_WAYS = 3;
    private static final long PROFILING = 2;
    private static final int BUILD_LOG = 0x1183;
    private static final int LOG_BYTES = 1 << 16;
    private static final int KERNEL_LOCAL_BYTES = 0x11B2;
    private static final int COMMAND_END = 0x1283;

    private final OpenCl openCl;
    private final long device;
    private final long largestBuffer;
    private final Hardware hardware;
    private final long context;
    private final Map<Element, Long> programs = new EnumMap<>(Element.class);
    private final List<Long> kernels = new ArrayList<>();
    private final Set<Long> launched = new HashSet<>();
    private final List<Long> queues = new ArrayList<>();

    /** The queue that allocates and maps memory, so that this never waits behind a kernel. */
    private long memoryQueue;

    OpenClDriver(OpenCl openCl, OpenCl.Unit unit) {
        this.openCl = openCl;
        this.device = unit.id();
        this.largestBuffer = unit.largestBuffer();
        this.hardware = unit.hardware();
        this.context = SignalGuard.preserved(() -> {
            try (Arena arena = Arena.ofConfined()) {
                return openCl.create("clCreateContext", 0L, 1, DriverLibrary.cell(arena, unit.id()), 0L, 0L);
            }
        });
    }

    @Override
    public Hardware hardware() {
        return hardware;
    }

    @Override
    public long freeBytes() {
        return hardware.memory();
    }

    @Override
    public long allocate(long bytes) {
        if (bytes > largestBuffer) {
            throw new DeviceFailure(
                    DeviceFailure.Kind.OUT_OF_MEMORY,
                    bytes + " bytes are needed, but " + hardware.name() + " has at most " + largestBuffer
                            + " in one buffer");
        }
        long buffer = openCl.create("clCreateBuffer", context, READ_WRITE, bytes, 0L);
        try {
            // NVIDIA's driver finds the memory only at first use, which is too late for the pool to make room.
            clear(memoryQueue(), buffer, Integer.BYTES);
            synchronize(memoryQueue);
            return buffer;
        } catch (DeviceFailure e) {
            free(buffer);
            throw e;
        }
    }

    private long memoryQueue() {
        if (memoryQueue == 0) {
            memoryQueue = newStream();
        }
        return memoryQueue;
    }

    @Override
    public void free(long buffer) {
        openCl.library.call("clReleaseMemObject", buffer);
    }

    @Override
    public Pinned pin(long bytes) {
        long queue = memoryQueue();
        long buffer = openCl.create("clCreateBuffer", context, READ_WRITE | HOST_ACCESSIBLE, bytes, 0L);
        try {
            long address = openCl.create("clEnqueueMapBuffer", queue, buffer, 1, MAP_BOTH_WAYS, 0L, bytes, 0, 0L, 0L);
            return new Pinned(DriverLibrary.at(address, bytes), buffer);
        } catch (DeviceFailure e) {
            free(buffer);
            throw e;
        }
    }

    @Override
    public void unpin(Pinned memory) {
        openCl.library.call("clEnqueueUnmapMemObject", memoryQueue, memory.handle(), memory.segment(), 0, 0L, 0L);
        openCl.library.call("clFinish", memoryQueue);
        free(memory.handle());
    }

    @Override
    public long newStream() {
        queues.add(openCl.create("clCreateCommandQueue", context, device, PROFILING));
        return queues.getLast();
    }

    @Override
    public void upload(long stream, MemorySegment pinned, long buffer, long offset) {
        openCl.call("clEnqueueWriteBuffer", stream, buffer, 0, offset, pinned.byteSize(), pinned, 0, 0L, 0L);
    }

    @Override
    public void download(long stream, long buffer, long offset, MemorySegment pinned) {
        openCl.call("clEnqueueReadBuffer", stream, buffer, 0, offset, pinned.byteSize(), pinned, 0, 0L, 0L);
    }

    @Override
    public void copy(long stream, long from, long to, long bytes) {
        openCl.call("clEnqueueCopyBuffer", stream, from, to, 0L, 0L, bytes, 0, 0L, 0L);
    }

    @Override
    public void clear(long stream, long buffer, long bytes) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment zero = arena.allocate(Short.BYTES);
            openCl.call("clEnqueueFillBuffer", stream, buffer, zero, zero.byteSize(), 0L, bytes, 0, 0L, 0L);
        }
    }

    @Override
    public LoadedKernel load(Element element, String kernel) {
        return kernel(
                programs.computeIfAbsent(
                        element, absent -> SignalGuard.preserved(() -> build(element, DeviceCode.openCl()))),
                kernel);
    }

    @Override
    public LoadedKernel compile(Element element, ComposedKernel kernel) {
        long program = SignalGuard.preserved(() -> build(element, SourceWriter.program(kernel)));
        try {
            return kernel(program, ComposedKernel.NAME);
        } finally {
            // A kernel keeps its program.
            openCl.library.call("clReleaseProgram", program);
        }
    }

    @Override
    public void unload(LoadedKernel compiled) {
        kernels.remove(Long.valueOf(compiled.handle()));
        launched.remove(compiled.handle());
        openCl.library.call("clReleaseKernel", compiled.handle());
    }

    private LoadedKernel kernel(long program, String kernel) {
        try (Arena arena = Arena.ofConfined()) {
            long handle = openCl.create("clCreateKernel", program, NativeCopies.of(arena, kernel));
            kernels.add(handle);
            long local = DriverLibrary.result(out -> openCl.call(
                    "clGetKernelWorkGroupInfo", handle, device, KERNEL_LOCAL_BYTES, out.byteSize(), out, 0L));
            return new LoadedKernel(handle, 0, (int) local, 0);
        }
    }

    private long build(Element element, String source) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment sources =
                    DriverLibrary.cell(arena, NativeCopies.of(arena, source).address());
            long program = openCl.create("clCreateProgramWithSource", context, 1, sources, 0L);
            // With -w, a driver does not print its count of warnings to the program's standard error.
            String options = "-w -DBITS=" + Byte.SIZE * element.bytes()
                    + (hardware.roundsF32Quotients() ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
            if (openCl.library.call("clBuildProgram", program, 0, 0L, NativeCopies.of(arena, options), 0L, 0L) != 0) {
                String log = DriverLibrary.text(
                        LOG_BYTES,
                        out -> openCl.library.call(
                                "clGetProgramBuildInfo", program, device, BUILD_LOG, (long) LOG_BYTES, out, 0L));
                openCl.library.call("clReleaseProgram", program);
                throw new DeviceFailure(DeviceFailure.Kind.DEVICE_ERROR, "the kernels do not compile: " + log);
            }
            return program;
        }
    }

    @Override
    public void launch(long stream, LoadedKernel loaded, long groups, Object... arguments) {
        if (launched.add(loaded.handle())) {
            // A driver may compile a kernel only now, on a thread of its own.
            SignalGuard.preserved(() -> {
                enqueue(stream, loaded.handle(), groups, arguments);
                synchronize(stream);
                return loaded;
            });
        } else {
            enqueue(stream, loaded.handle(), groups, arguments);
        }
    }

    private void enqueue(long stream, long kernel, long groups, Object[] arguments) {
        try (Arena arena = Arena.ofConfined()) {
            for (int i = 0; i < arguments.length; i++) {
                MemorySegment value = DriverLibrary.cell(arena, arguments[i]);
                openCl.call("clSetKernelArg", kernel, i, value.byteSize(), value);
            }
            MemorySegment all = DriverLibrary.cell(arena, groups * GpuKernels.GROUP);
            MemorySegment each = DriverLibrary.cell(arena, (long) GpuKernels.GROUP);
            openCl.call("clEnqueueNDRangeKernel", stream, kernel, 1, 0L, all, each, 0, 0L, 0L);
        }
    }

    @Override
    public long mark(long stream) {
        long event = DriverLibrary.result(out -> openCl.call("clEnqueueMarkerWithWaitList", stream, 0, 0L, out));
        // A driver may otherwise hold commands back until somebody waits, and nothing would overlap.
        openCl.call("clFlush", stream);
        return event;
    }

    @Override
    public void await(long event) {
        try (Arena arena = Arena.ofConfined()) {
            openCl.call("clWaitForEvents", 1, DriverLibrary.cell(arena, event));
        }
    }

    @Override
    public long nanosBetween(long earlier, long later) {
        return Math.max(0, time(later) - time(earlier));
    }

    /** Returns 0 if the driver does not time markers. */
    private long time(long event) {
        return DriverLibrary.result(
                out -> openCl.library.call("clGetEventProfilingInfo", event, COMMAND_END, out.byteSize(), out, 0L));
    }

    @Override
    public void discard(long event) {
        openCl.library.call("clReleaseEvent", event);
    }

    @Override
    public void synchronize(long stream) {
        openCl.call("clFinish", stream);
    }

    @Override
    public Optional<VendorBlas> blas() {
        return Optional.empty();
    }

    @Override
    public Accelerator.Heat heat() {
        return new Accelerator.Heat(Double.NaN, Double.NaN, 0);
    }

    @Override
    public void close() {
        kernels.forEach(kernel -> openCl.library.call("clReleaseKernel", kernel));
        programs.values().forEach(program -> openCl.library.call("clReleaseProgram", program));
        queues.forEach(queue -> openCl.library.call("clReleaseCommandQueue", queue));
        openCl.library.call("clReleaseContext", context);
    }
}
