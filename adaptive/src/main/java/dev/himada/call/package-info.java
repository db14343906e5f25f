/** Checks the arguments of each call, looks up its kernel and times it now and then. */
package dev.himada.call;
