/** The families whose kernels are routines: their descriptors, trials and references. */
package dev.himada.ops.routine;
