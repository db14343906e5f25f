/** Holds the OpenCL source and the PTX that the build puts in the jar. */
package dev.himada.kernels.gpu;
