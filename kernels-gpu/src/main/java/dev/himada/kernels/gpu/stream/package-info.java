/** Queues transfers and kernel launches on a device's streams, and times them. */
package dev.himada.kernels.gpu.stream;
