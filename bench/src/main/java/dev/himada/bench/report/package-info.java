/** Writes the results of the grid and the studies as tables, Markdown, JSON and a chart. */
package dev.himada.bench.report;
