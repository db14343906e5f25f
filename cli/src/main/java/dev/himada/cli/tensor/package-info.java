/** Reads and writes operands as CSV, plain text and NumPy files. */
package dev.himada.cli.tensor;
