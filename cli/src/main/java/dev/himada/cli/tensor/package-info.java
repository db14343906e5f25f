/** Operands and results, the binary files that hold them, and their output as text. */
package dev.himada.cli.tensor;
