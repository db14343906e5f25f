/** The Vector API loops over vectors: sums, extremes, searches and the generated elementwise loops. */
package dev.himada.kernels.vector.loops;
