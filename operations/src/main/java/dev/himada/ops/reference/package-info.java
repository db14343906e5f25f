/** Arithmetic that is more precise than any kernel, from which trials work out the right results. */
package dev.himada.ops.reference;
