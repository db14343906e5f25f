/** Elementwise operations, each of which is described by a {@link dev.himada.ops.map.MapOperation}. */
package dev.himada.ops.map;
