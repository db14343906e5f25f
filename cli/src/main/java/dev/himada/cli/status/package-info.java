/** Implements {@code himada info} and {@code himada devices}, which describe the machine. */
package dev.himada.cli.status;
