/**
 * The registry of the built-in families. Each shape of operation has a package below this one, which holds its kernel
 * contract, its families with their references, and the drivers that build whole kernels from microkernels.
 *
 * <p>In every contract, an operand is a base and an offset in elements. The base type {@code S} is the element's array
 * type when every operand is on the heap, and {@link dev.himada.internal.memory.Memory} otherwise. Scalars travel as {@code
 * double}, which holds every {@code float} exactly. The engine has checked all arguments, and a kernel is called from
 * many threads at once.
 */
package dev.himada.ops;
