/** Groups the calls of a trace, and computes statistics of their times. */
package dev.himada.analysis.stats;
