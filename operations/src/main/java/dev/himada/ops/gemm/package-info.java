/** The matrix product: cache blocking, threads and the epilogue, around an instruction set's register tiles. */
package dev.himada.ops.gemm;
