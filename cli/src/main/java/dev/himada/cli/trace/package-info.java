/** Implements {@code himada record} and {@code himada analyze}, which make and examine traces. */
package dev.himada.cli.trace;
