/** Runnable programs on the public API, and the code that the manual quotes. */
package dev.himada.examples;
