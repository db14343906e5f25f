/** The product of a matrix and a vector. */
package dev.himada.ops.gemv;
