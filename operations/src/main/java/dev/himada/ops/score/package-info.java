/** Scoring queries against a corpus, and keeping the best k rows. */
package dev.himada.ops.score;
