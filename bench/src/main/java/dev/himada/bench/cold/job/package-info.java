/** The work that the child JVMs of {@code himada bench --cold} do, written against the engine's public API alone. */
package dev.himada.bench.cold.job;
