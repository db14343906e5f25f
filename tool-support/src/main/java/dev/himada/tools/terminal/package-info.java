/** What a command needs to talk to its user: errors, exit statuses, tables, progress and output files. */
package dev.himada.tools.terminal;
