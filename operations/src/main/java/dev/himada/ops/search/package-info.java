/** Operations that find a position: argmax, argmin and the search for a byte. */
package dev.himada.ops.search;
