/** The {@code himada report} command, which writes one HTML page of findings and charts about a trace or a profile. */
package dev.himada.cli.report;
