/** Implements {@code adapt-log}, which filters, follows and summarises the adaptation log. */
package dev.himada.cli.log;
