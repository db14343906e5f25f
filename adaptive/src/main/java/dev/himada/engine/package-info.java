/** Wires an engine together, and gives Himada's own tools a way in. */
package dev.himada.engine;
