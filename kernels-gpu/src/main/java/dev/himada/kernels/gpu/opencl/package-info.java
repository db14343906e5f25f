/** Drives any other GPU through OpenCL 1.2. */
package dev.himada.kernels.gpu.opencl;
