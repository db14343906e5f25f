/** Element types, and access to the arrays and segments that hold operands. */
package dev.himada.internal.memory;
