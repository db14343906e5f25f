/** Drives NVIDIA GPUs through the CUDA driver API, cuBLAS and NVML. */
package dev.himada.kernels.gpu.cuda;
