/** The parts of a trial: scratch operands filled with hard patterns, and the comparison of results with a reference. */
package dev.himada.internal.check;
