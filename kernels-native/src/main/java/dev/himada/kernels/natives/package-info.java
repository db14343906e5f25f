/** Loads the C kernels, finds those that this processor can run, and calls them. */
package dev.himada.kernels.natives;
