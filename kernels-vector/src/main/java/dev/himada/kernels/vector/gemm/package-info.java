/** The Vector API register tiles of the matrix product, with their packing and epilogue. */
package dev.himada.kernels.vector.gemm;
