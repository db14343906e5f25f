/** Operations that find a position: argmax, argmin, the search for a byte, and the selection of the best k. */
package dev.himada.ops.search;
