/** The formulas of the elementwise operations, from which every back end's kernels are generated. */
package dev.himada.ops.math;
