/** Reads temperature sensors, and turns their readings into thermal pressure. */
package dev.himada.thermal;
