/** Defines the interface that CUDA and OpenCL both implement, and calls into a driver's native library. */
package dev.himada.kernels.gpu.driver;
