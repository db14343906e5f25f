/** An implementation of netlib's BLAS interface, for Spark MLlib and Breeze. */
package dev.himada.netlib;
