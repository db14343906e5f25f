/** CUDA and OpenCL kernels, reached through the drivers alone. */
module dev.himada.kernels.gpu {
    requires dev.himada.operations;

    provides dev.himada.ops.device.DeviceBackend with
            dev.himada.kernels.gpu.cuda.CudaBackend,
            dev.himada.kernels.gpu.opencl.OpenClBackend;
}
