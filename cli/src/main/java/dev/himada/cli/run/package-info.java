/** Implements {@code himada run}, which calls one family on the user's files. */
package dev.himada.cli.run;
