/** Runs the engine's families on a device, on either host operands or resident buffers. */
package dev.himada.kernels.gpu.offload;
