/** Holds the options and output helpers that several subcommands share. */
package dev.himada.cli.shell;
