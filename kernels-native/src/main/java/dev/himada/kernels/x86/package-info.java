/** Writes machine code for the light steps of a formula, for AVX2 and AVX-512. */
package dev.himada.kernels.x86;
