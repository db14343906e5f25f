/** The conversion of floats to narrow numbers and back, for corpora and for weights. */
package dev.himada.internal.encoding;
