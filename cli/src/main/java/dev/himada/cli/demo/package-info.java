/** Implements {@code himada demo}, which shows tuning and adaptation on this machine. */
package dev.himada.cli.demo;
