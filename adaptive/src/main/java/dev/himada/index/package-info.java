/** The rows of a {@link dev.himada.VectorIndex}, in segments that grow one at a time. */
package dev.himada.index;
