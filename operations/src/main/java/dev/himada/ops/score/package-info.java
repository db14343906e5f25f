/** The scores of queries against rows: the contract of the scoring families, its trial, and the arithmetic on a block of rows. */
package dev.himada.ops.score;
