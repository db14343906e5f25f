/** Implements the subcommands that fill, explain and manage the profile. */
package dev.himada.cli.tuning;
