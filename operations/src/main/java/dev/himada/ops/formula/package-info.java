/**
 * Runs users' formulas. {@link FormulaDriver} takes a program through its passes and shares each among threads, {@link Frame} brings a
 * thread's operands into contiguous runs, and an {@link Interpreter} takes each strip of those through the steps.
 */
package dev.himada.ops.formula;
