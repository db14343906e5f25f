/** Reads and writes the engine's files: profiles, the adaptation log and the telemetry file. */
package dev.himada.store;
