/** netlib has no service interface, so this package replaces the one class of it that chooses an implementation. */
package dev.ludovic.netlib.blas;
