/** The {@code himada bench} command: it reads the options and starts the benchmarks that they ask for. */
package dev.himada.bench;
