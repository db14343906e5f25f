/** CUDA and OpenCL kernels, reached through the drivers alone. */
module dev.himada.kernels.gpu {
    requires dev.himada.api;

    provides dev.himada.spi.device.DeviceBackend with
            dev.himada.kernels.gpu.CudaBackend,
            dev.himada.kernels.gpu.OpenClBackend;
}
