/** The engine's logger. */
package dev.himada.log;
