package dev.himada.kernels.gpu.cuda;

import dev.himada.internal.UnavailableException;
import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.DeviceCode;
import dev.himada.kernels.gpu.offload.GpuAccelerator;
import dev.himada.ops.device.Accelerator;
import dev.himada.ops.device.DeviceBackend;
import java.util.List;
import java.util.stream.IntStream;

/** NVIDIA GPUs, through the driver API alone. */
public final class CudaBackend implements DeviceBackend {
    private static final String NO_PTX = "himada-kernels-gpu was built without nvcc, so it has no CUDA kernels";

    /** Called by the service loader. */
    public CudaBackend() {}

    @Override
    public String name() {
        return "cuda";
    }

    /** NVIDIA's devices also have OpenCL, but only CUDA has cuBLAS. */
    @Override
    public int priority() {
        return 1;
    }

    @Override
    public List<Listing> list() throws UnavailableException {
        Cuda cuda = Cuda.load();
        String limitation = DeviceCode.ptx(Element.F32).isPresent() ? "" : NO_PTX;
        return IntStream.range(0, cuda.count())
                .mapToObj(index -> new Listing(index, cuda.describe(cuda.device(index)), limitation))
                .toList();
    }

    @Override
    public Accelerator open(Request request) throws UnavailableException {
        Cuda cuda = Cuda.load();
        if (DeviceCode.ptx(Element.F32).isEmpty()) {
            throw new UnavailableException(NO_PTX, "build it with the CUDA toolkit's nvcc on the path");
        }
        // The driver lists the fastest device first.
        int index = request.index().orElse(0);
        GpuAccelerator.checkIndex(name(), index, cuda.count());
        Cublas cublas = Cublas.find(request.cublas());
        return GpuAccelerator.probe(
                () -> new CudaDriver(cuda, index, cublas),
                request,
                "it needs compute capability 7.5, and a driver as new as the CUDA toolkit that built the jar");
    }
}
