/**
 * The main classes of the child JVMs of {@code himada bench --cold}. They may use only what a user of the library has, so not
 * JMH, picocli or {@code dev.himada.tools}. Only the program under load, which times tuned engines, has the tools' timer.
 */
package dev.himada.bench.cold.program;
