/** The benchmarks that run under JMH: the grid of cells and contenders, and callers that contend with each other. */
package dev.himada.bench.grid;
