/** Scoring against rows of narrow numbers. The blocking, the threads and the selection are those of plain scoring. */
package dev.himada.ops.encoded;
