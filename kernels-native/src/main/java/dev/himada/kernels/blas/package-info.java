/** Offers the matrix product of an installed BLAS library as a variant. */
package dev.himada.kernels.blas;
