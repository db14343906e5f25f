package dev.himada.kernels.gpu.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.device.DeviceObserver;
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
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One CUDA device. */
final class CudaDriver implements Driver {
    private static final int MULTIPROCESSORS = 16;
    private static final int THREADS_PER_MULTIPROCESSOR = 39;
    private static final int SHARED_PER_MULTIPROCESSOR = 81;
    private static final int REGISTERS_PER_MULTIPROCESSOR = 82;
    private static final int COOPERATIVE_LAUNCH = 95;
    private static final int BLOCKS_PER_MULTIPROCESSOR = 106;
    private static final int FUNCTION_SHARED_BYTES = 1;
    private static final int FUNCTION_REGISTERS = 4;
    private static final int NON_BLOCKING = 1;

    private final Cuda cuda;
    private final Hardware hardware;
    private final @Nullable Cublas cublas;
    private final Nvml nvml;
    private final CudaContext context;
    private final Map<Element, Long> modules = new EnumMap<>(Element.class);
    private final Map<LoadedKernel, Long> compiledModules = new HashMap<>();
    private final Map<Element, PtxWriter> writers = new EnumMap<>(Element.class);
    private final List<Long> streams = new ArrayList<>();

    CudaDriver(Cuda cuda, int index, @Nullable Cublas cublas) {
        this.cuda = cuda;
        this.cublas = cublas;
        int device = cuda.device(index);
        String description = cuda.describe(device) + ", " + (cublas == null ? "no cuBLAS" : cublas.description());
        this.hardware = new Hardware(
                "cuda",
                index,
                description,
                description,
                cuda.memory(device),
                Set.of(Element.F32, Element.F64),
                true,
                cuda.attribute(device, COOPERATIVE_LAUNCH) != 0,
                new DeviceObserver.Capacity(
                        cuda.attribute(device, MULTIPROCESSORS),
                        cuda.attribute(device, THREADS_PER_MULTIPROCESSOR),
                        cuda.attribute(device, BLOCKS_PER_MULTIPROCESSOR),
                        cuda.attribute(device, REGISTERS_PER_MULTIPROCESSOR),
                        cuda.attribute(device, SHARED_PER_MULTIPROCESSOR)));
        this.nvml = new Nvml(DriverLibrary.text(31, out -> cuda.call("cuDeviceGetPCIBusId", out, 31, device)));
        this.context = new CudaContext(cuda, device);
    }

    private void release(String function, long handle) {
        context.release(cuda.library, function, handle);
    }

    @Override
    public Hardware hardware() {
        return hardware;
    }

    @Override
    public long freeBytes() {
        return context.freeBytes();
    }

    @Override
    public long allocate(long bytes) {
        return DriverLibrary.result(out -> context.call("cuMemAlloc_v2", out, bytes));
    }

    @Override
    public void free(long buffer) {
        release("cuMemFree_v2", buffer);
    }

    @Override
    public Pinned pin(long bytes) {
        long address = DriverLibrary.result(out -> context.call("cuMemHostAlloc", out, bytes, 0));
        return new Pinned(DriverLibrary.at(address, bytes), address);
    }

    @Override
    public void unpin(Pinned memory) {
        release("cuMemFreeHost", memory.handle());
    }

    @Override
    public long newStream() {
        streams.add(DriverLibrary.result(out -> context.call("cuStreamCreate", out, NON_BLOCKING)));
        return streams.getLast();
    }

    @Override
    public void upload(long stream, MemorySegment pinned, long buffer, long offset) {
        context.call("cuMemcpyHtoDAsync_v2", buffer + offset, pinned, pinned.byteSize(), stream);
    }

    @Override
    public void download(long stream, long buffer, long offset, MemorySegment pinned) {
        context.call("cuMemcpyDtoHAsync_v2", pinned, buffer + offset, pinned.byteSize(), stream);
    }

    @Override
    public void copy(long stream, long from, long to, long bytes) {
        context.call("cuMemcpyDtoDAsync_v2", to, from, bytes, stream);
    }

    @Override
    public void clear(long stream, long buffer, long bytes) {
        context.call("cuMemsetD16Async", buffer, 0, bytes / Short.BYTES, stream);
    }

    @Override
    public LoadedKernel load(Element element, String kernel) {
        return function(
                modules.computeIfAbsent(
                        element, absent -> module(DeviceCode.ptx(element).orElseThrow())),
                kernel);
    }

    @Override
    public LoadedKernel compile(Element element, ComposedKernel kernel) {
        long module = module(writers.computeIfAbsent(element, PtxWriter::new).module(kernel));
        try {
            LoadedKernel loaded = function(module, ComposedKernel.NAME);
            compiledModules.put(loaded, module);
            return loaded;
        } catch (DeviceFailure e) {
            release("cuModuleUnload", module);
            throw e;
        }
    }

    @Override
    public void unload(LoadedKernel compiled) {
        release("cuModuleUnload", Objects.requireNonNull(compiledModules.remove(compiled)));
    }

    private long module(String ptx) {
        try (Arena arena = Arena.ofConfined()) {
            return DriverLibrary.result(out -> context.call("cuModuleLoadData", out, NativeCopies.of(arena, ptx)));
        }
    }

    private LoadedKernel function(long module, String kernel) {
        try (Arena arena = Arena.ofConfined()) {
            long function = DriverLibrary.result(
                    out -> context.call("cuModuleGetFunction", out, module, NativeCopies.of(arena, kernel)));
            int groupsEach = (int) DriverLibrary.result(out ->
                    context.call("cuOccupancyMaxActiveBlocksPerMultiprocessor", out, function, GpuKernels.GROUP, 0L));
            return new LoadedKernel(
                    function,
                    (int) DriverLibrary.result(
                            out -> context.call("cuFuncGetAttribute", out, FUNCTION_REGISTERS, function)),
                    (int) DriverLibrary.result(
                            out -> context.call("cuFuncGetAttribute", out, FUNCTION_SHARED_BYTES, function)),
                    groupsEach * hardware.capacity().units());
        }
    }

    @Override
    public void launch(long stream, LoadedKernel loaded, long groups, Object... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            int grid = Math.toIntExact(groups);
            MemorySegment pointers = pointers(arena, arguments);
            context.call(
                    "cuLaunchKernel", loaded.handle(), grid, 1, 1, GpuKernels.GROUP, 1, 1, 0, stream, pointers, 0L);
        }
    }

    @Override
    public void launchCooperative(long stream, LoadedKernel loaded, long groups, Object... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            int grid = Math.toIntExact(groups);
            MemorySegment pointers = pointers(arena, arguments);
            context.call(
                    "cuLaunchCooperativeKernel",
                    loaded.handle(),
                    grid,
                    1,
                    1,
                    GpuKernels.GROUP,
                    1,
                    1,
                    0,
                    stream,
                    pointers);
        }
    }

    private static MemorySegment pointers(Arena arena, Object[] arguments) {
        MemorySegment pointers = arena.allocate(MemoryLayout.sequenceLayout(arguments.length, ADDRESS));
        for (int i = 0; i < arguments.length; i++) {
            pointers.setAtIndex(ADDRESS, i, DriverLibrary.cell(arena, arguments[i]));
        }
        return pointers;
    }

    @Override
    public long mark(long stream) {
        long event = DriverLibrary.result(out -> context.call("cuEventCreate", out, 0));
        context.call("cuEventRecord", event, stream);
        return event;
    }

    @Override
    public void await(long event) {
        context.call("cuEventSynchronize", event);
    }

    @Override
    public long nanosBetween(long earlier, long later) {
        long millis = DriverLibrary.result(out -> context.call("cuEventElapsedTime", out, earlier, later));
        return (long) (Float.intBitsToFloat((int) millis) * 1e6);
    }

    @Override
    public void discard(long event) {
        release("cuEventDestroy_v2", event);
    }

    @Override
    public void synchronize(long stream) {
        context.call("cuStreamSynchronize", stream);
    }

    @Override
    public Optional<VendorBlas> blas() {
        return Optional.ofNullable(cublas).map(found -> found.in(context));
    }

    @Override
    public Accelerator.Heat heat() {
        return nvml.read();
    }

    @Override
    public void close() {
        if (cublas != null) {
            cublas.close(context);
        }
        streams.forEach(stream -> release("cuStreamDestroy_v2", stream));
        modules.values().forEach(module -> release("cuModuleUnload", module));
        context.close();
    }
}
