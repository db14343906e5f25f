/** Holds the {@code himada} command, and the subcommands that need only one class. */
package dev.himada.cli;
