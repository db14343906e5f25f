/** The drivers of statistics, matrix rearrangements and sequences, which share the contract {@link dev.himada.ops.analytics.Routine}. */
package dev.himada.ops.analytics;
