/** Runs a family's trials over all its edge shapes and input patterns, for the tests and for {@code himada selftest}. */
package dev.himada.internal.conformance;
