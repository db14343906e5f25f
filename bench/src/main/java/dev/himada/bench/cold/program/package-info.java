/**
 * The main classes of the child JVMs of {@code himada bench --cold}. Their class path has the library and
 * {@code dev.himada.tools}, but neither picocli nor a peer.
 */
package dev.himada.bench.cold.program;
