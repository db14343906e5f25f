/** Microkernels in plain Java. They run on every JVM, and are fast enough from the first call. */
package dev.himada.kernels.scalar;
