/**
 * The contracts that variants implement. Families of one shape share one.
 *
 * <p>An operand is a base and an offset in elements. The base type {@code S} is the element's array type when every
 * operand is on the heap, and {@link dev.himada.spi.Memory} otherwise. Scalars travel as {@code double}, which holds
 * every {@code float} exactly. The engine has checked all arguments, and a kernel is called from many threads at once.
 */
package dev.himada.spi.kernel;
